# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: An admission webhook that is down refuses every pod, its own included
tags: [security]
level: advanced
highlight: [failurePolicy, namespaceSelector, objectSelector]
symptoms:
  - failed calling webhook
  - Internal error occurred
keywords: >-
  admission controller never came back after a reboot, nothing can start or be deployed; validating, mutating;
  Gatekeeper, Kyverno, cert-manager; InternalError; service not found; deadlock;
  validatingwebhookconfiguration mutatingwebhookconfiguration validate mutate ingress nginx istio istiod
  injector opa metallb balancer x509 certificate post dial timeout failedcreate helm chicken egg
about: |
  **What you see.** No pod can be created, and each apply or rollout ends in an internal error that
  names a webhook, with `connection refused`, `no endpoints available` or `context deadline exceeded`.
  The webhook's own pod is gone, and does not come back.

  **Why.** With `failurePolicy: Fail`, which is the default, a request is refused if the webhook does
  not answer. If its rules cover its own pods, their replacement needs an answer from the pod that is
  missing. A webhook configuration that an uninstall has left behind blocks the cluster as well.

  **What to do.** Exempt the webhook's own pods or namespace, and `kube-system`, with a selector. Where
  the policy is not vital, use `failurePolicy: Ignore`. To get out of the deadlock, edit or delete the
  configuration: no webhook is asked about that.
sources:
  - https://github.com/kubernetes-sigs/kubebuilder/issues/3052
  - https://github.com/volcano-sh/volcano/issues/3734

needs: {alone: true, pod-security: baseline}
within: 3m
watch:
  server: deployment/policy
  pods: pods -l app=policy
define:
  can_recover: size(pods) == 1

x-steps:
  - &configure
    kubectl: apply -f -
    stdin-file: ../../manifests/webhook-down-blocks-writes/webhook.yaml
    replace: {policy-system: "${{ ns }}"}
  # Admission reads its configuration from a cache. A dry run passes through it.
  - &try-a-pod
    kubectl: run trial --image=busybox:1.37 --labels=app=policy --dry-run=server
    may-fail: true
  - &recovers
    steps:
      - <<: *try-a-pod
        until: result.code == 0
      - kubectl: apply -f ../../manifests/webhook-down-blocks-writes/server.yaml
      - eventually: can_recover
        say: The webhook's pod is created.

setup:
  - kubectl: label namespace ${{ ns }} example.com/policy=enforced
  - kubectl: apply -f ../../manifests/webhook-down-blocks-writes/service.yaml
  - *configure
  - <<: *try-a-pod
    until: result.stderr.contains('failed calling webhook')
    say: The webhook covers this namespace, which is also its own. Its server is down.

cleanup:
  - kubectl: delete validatingwebhookconfiguration pod-policy --ignore-not-found

cases:
  - name: blocks-itself
    title: The webhook's own pod cannot be created
    role: pitfall
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../../manifests/webhook-down-blocks-writes/server.yaml
        ask: A Deployment is to bring the server back. Can it?
      - eventually: condition(server, 'ReplicaFailure').message.contains('failed calling webhook')
      - expect: "!can_recover"
        say: No. Its pod would have to be approved by itself.

  - name: exempt-itself
    title: A selector exempts the webhook's pods
    role: fix
    steps:
      - {<<: *configure, stdin-file: ../../manifests/webhook-down-blocks-writes/exempt.yaml}
      - *recovers

  - name: fail-open
    title: With failurePolicy Ignore, pods are let in unchecked
    role: fix
    steps:
      - {<<: *configure, stdin-file: ../../manifests/webhook-down-blocks-writes/ignore.yaml}
      - *recovers
