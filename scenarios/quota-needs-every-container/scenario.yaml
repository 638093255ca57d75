# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Under a quota, one container without resources means no pod at all
tags: [resources]
level: intermediate
highlight: [hard, initContainers, resources, defaultRequest]
symptoms:
  - "is forbidden: failed quota"
  - must specify requests.cpu
keywords: >-
  Error creating pods; must specify limits.cpu, limits.memory, requests.memory; no pods appear; init container
  or sidecar without limits; replicafailure initcontainer istio vault linkerd injection tenant compute hard
  admission rejected denied helm hook job solver rancher openshift unspecified omitted zero
about: |
  **What you see.** The apply succeeds, and the Deployment stays at 0 ready with no pod to describe. The
  namespace's ResourceQuota is nearly unused, and your container has its requests.

  **Why.** A quota on CPU or memory can count only pods in which every container states that resource,
  init containers and injected sidecars included. Other pods are refused. It is the ReplicaSet that
  creates them, so the error is in its `FailedCreate` events.

  **What to do.** Give every container the requests and limits that the quota names, or add a LimitRange
  whose defaults fill the gaps.
sources:
  - https://github.com/pegasystems/pega-helm-charts/issues/583

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
  quota: resourcequota/compute
define:
  has_a_pod: size(pods) == 1

setup:
  - kubectl: apply -f ../../manifests/quota-needs-every-container/quota.yaml
  - eventually: has(quota.status.used)
    say: The namespace has a generous quota on requests.

cases:
  - name: no-pod
    title: The init container has no requests, and the pod is refused
    role: pitfall
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../../manifests/quota-needs-every-container/bare-init-container.yaml
        ask: The main container has its requests, and the apply succeeds. Is there a pod?
      - eventually: condition(web, 'ReplicaFailure').message.contains('must specify')
      - kubectl: get events --field-selector reason=FailedCreate
        until: result.stdout.contains('failed quota')
      - expect: "!has_a_pod"
        say: No. Only the ReplicaSet was told why.

  - name: resources-everywhere
    title: With requests on every container, it is created
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/quota-needs-every-container/all-containers.yaml
      - &created
        eventually: has_a_pod
        say: The pod is created.

  - name: limit-range
    title: A LimitRange fills in what is missing
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/quota-needs-every-container/limit-range.yaml
      - kubectl: apply -f ../../manifests/quota-needs-every-container/bare-init-container.yaml
      - *created
