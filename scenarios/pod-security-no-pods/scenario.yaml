# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A namespace that enforces Pod Security accepts the Deployment and refuses its pods
tags: [security, upgrade]
level: intermediate
highlight: [pod-security.kubernetes.io/enforce, securityContext]
symptoms:
  - "is forbidden: violates PodSecurity"
  - allowPrivilegeEscalation != false
keywords: >-
  Error creating pods; would violate PodSecurity restricted, baseline; unrestricted capabilities; deployment
  exists with zero replicas, no pods appear; psa pss runasnonroot seccompprofile runtimedefault privileged
  hostpath hostnetwork hostpid drop daemonset replicafailure talos hardened standards latest psp denied helm
about: |
  **What you see.** The deploy succeeds, and no pod is created. Or the old pods run on after someone has
  labelled the namespace, and the next rollout never starts.

  **Why.** Pod Security admission enforces its level, such as `restricted`, on pods only. The Deployment
  is stored, and the refusal goes to its ReplicaSet as a `FailedCreate` event. The label does nothing
  until 1.22. From 1.23 it is enforced, and from 1.26 kubectl at least prints a warning.

  **What to do.** Give the pod a `securityContext` that meets the level: the message lists what is
  missing. Before 1.26, add the label `pod-security.kubernetes.io/warn` to hear of it when you apply.
sources:
  - https://github.com/kubernetes/kubernetes/pull/113491
  - https://github.com/kubernetes/kubernetes/issues/125507

within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  has_a_pod: size(pods) == 1
  refused: condition(web, 'ReplicaFailure').message.contains('violates PodSecurity')

setup:
  - merge: ../../manifests/pod-security-no-pods/namespace.yaml
    replace: {"name: shop": "name: ${{ ns }}"}
  # Admission reads the namespace from a cache.
  - kubectl: run trial --image=busybox:1.37 --dry-run=server
    may-fail: true
    until: version.minor < 23 || result.stderr.contains('violates PodSecurity')
    say: The namespace is labelled to enforce the restricted level.

cases:
  - name: no-pod
    title: The apply succeeds, and there is no pod
    role: pitfall
    versions: ">=1.23"
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../../manifests/pod-security-no-pods/plain.yaml
        ask: The Deployment has no securityContext. Is it refused?
        say: It is created.
      - eventually: refused
      - kubectl: get events --field-selector reason=FailedCreate
        until: result.stdout.contains('violates PodSecurity')
      - expect: "!has_a_pod"
        say: Its pods are refused.

  - name: by-version
    title: The label is enforced from 1.23, and warns from 1.26
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../../manifests/pod-security-no-pods/plain.yaml
        as: applied
      - eventually: has_a_pod || refused
      - let: {warned: applied.stderr.contains('would violate PodSecurity')}
      - record: {pod is refused: refused, warning: warned}
      - expect: refused == (version.minor >= 23) && warned == (version.minor >= 26)
        say: From 1.23 to 1.25 the pod is refused without a word to you.

  - name: conforming
    title: A conforming securityContext gets its pod
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/pod-security-no-pods/conforming.yaml
      - eventually: has_a_pod && ready(pods[0])
        say: The pod runs.
