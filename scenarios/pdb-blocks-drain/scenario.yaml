# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A disruption budget that wants every replica blocks every drain
tags: [scheduling]
level: intermediate
highlight: [minAvailable, maxUnavailable, replicas]
symptoms:
  - Cannot evict pod as it would violate the pod's disruption budget
keywords: >-
  cannot empty, cordon or upgrade a node for maintenance, waits forever on a single instance; error when
  evicting pods, will retry; ALLOWED DISRUPTIONS 0; podevictionfailure upgradefailed poddrainfailure eks aks
  gke karpenter kured nodegroup nodepool schedulingdisabled stuck toomanyrequests disruptionsallowed reboot
  patching consolidation scaledown singleton istiod
about: |
  **What you see.** `kubectl drain` retries for ever, a node upgrade hangs, or the cluster autoscaler
  cannot remove a node. All pods are healthy, and the PodDisruptionBudget (PDB) shows 0 allowed
  disruptions.

  **Why.** An eviction is allowed only if the budget is still met afterwards. With `minAvailable` equal
  to the number of replicas, often 1 and 1, it never is. Kubernetes does not start a spare pod first.

  **What to do.** Write `maxUnavailable: 1`, which holds for any number of replicas, or run one more
  replica than the minimum. A percentage in `minAvailable` is rounded up, so with few replicas it still
  means all.
sources:
  - https://github.com/helm/charts/pull/7098
  - https://github.com/nais/naiserator/pull/268

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
  budget: poddisruptionbudget/web
define:
  refused: eviction.stderr.contains('disruption budget')

x-steps:
  - &budget
    kubectl: apply -f -
    stdin-file: ../../manifests/pdb-blocks-drain/min-available.yaml
    replace:
      policy/v1: "${{ version.minor < 21 ? 'policy/v1beta1' : 'policy/v1' }}"
  - &evict
    steps:
      - eventually: budget.status.currentHealthy == web.spec.replicas && budget.status.expectedPods == web.spec.replicas
        say: The budget has counted every replica as healthy.
      - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
        stdin:
          apiVersion: "${{ version.minor < 22 ? 'policy/v1beta1' : 'policy/v1' }}"
          kind: Eviction
          metadata: {name: "${{ pods[0].metadata.name }}"}
        may-fail: true
        as: eviction
        ask: This is the request that kubectl drain sends for each pod. Is it granted?
  - &blocked
    expect: refused && budget.status.disruptionsAllowed == 0
    say: No, and it never will be.
  - &granted
    expect: "!refused && eviction.code == 0"
    say: It is.

setup:
  - kubectl: apply -f ../../manifests/pdb-blocks-drain/deployment.yaml

cases:
  - name: eviction-refused
    title: One replica with minAvailable 1 cannot be evicted
    role: pitfall
    steps: [*budget, *evict, *blocked]

  - name: max-unavailable
    title: maxUnavailable 1 lets it go
    role: fix
    steps:
      - {<<: *budget, stdin-file: ../../manifests/pdb-blocks-drain/max-unavailable.yaml}
      - *evict
      - *granted

  - name: one-more-replica
    title: So does a second replica, without downtime
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/pdb-blocks-drain/two-replicas.yaml
      - *budget
      - *evict
      - *granted

  - name: percentage
    title: Half of one replica is rounded up to one
    role: caveat
    steps:
      - {<<: *budget, stdin-file: ../../manifests/pdb-blocks-drain/percentage.yaml}
      - *evict
      - *blocked
