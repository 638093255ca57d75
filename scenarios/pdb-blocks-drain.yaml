# yaml-language-server: $schema=../docs/scenario.schema.json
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
    stdin-file: ../manifests/pdb-blocks-drain/min-available.yaml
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
  - kubectl: apply -f ../manifests/pdb-blocks-drain/deployment.yaml

cases:
  - name: eviction-refused
    title: One replica with minAvailable 1 cannot be evicted
    role: pitfall
    steps: [*budget, *evict, *blocked]

  - name: max-unavailable
    title: maxUnavailable 1 lets it go
    role: fix
    steps:
      - {<<: *budget, stdin-file: ../manifests/pdb-blocks-drain/max-unavailable.yaml}
      - *evict
      - *granted

  - name: one-more-replica
    title: So does a second replica, without downtime
    role: fix
    steps:
      - kubectl: apply -f ../manifests/pdb-blocks-drain/two-replicas.yaml
      - *budget
      - *evict
      - *granted

  - name: percentage
    title: Half of one replica is rounded up to one
    role: caveat
    steps:
      - {<<: *budget, stdin-file: ../manifests/pdb-blocks-drain/percentage.yaml}
      - *evict
      - *blocked

exercise:
  title: A node cannot be emptied for maintenance
  task: |
    The cluster's operators report that `kubectl drain` never ends on any node with a pod of `web`, though both
    pods are healthy. Make it possible to evict a pod. Evictions must still never take all of them at once.

    Do not drain a node, since the cluster is shared. This tries it and changes nothing:

    ```sh
    kubectl drain NODE --pod-selector app=web --dry-run=server --timeout=10s
    ```
  hints:
    - A drain does not delete pods, but asks to evict them. Read the answer that it gets.
    - Look at ALLOWED DISRUPTIONS in `kubectl get poddisruptionbudgets`, and at the number of replicas.
    - The budget wants as many pods as there are. Let it spare one, or give it one to spare.
  versions: ">=1.22"
  watch:
    budgets: poddisruptionbudgets
  define:
    counted: >-
      rolledOut(web) && size(pods) == web.spec.replicas
      && budgets.all(b, b.status.observedGeneration == b.metadata.generation && (b.status.expectedPods == 0
      || b.status.expectedPods == size(pods) && b.status.currentHealthy == size(pods)))
  steps:
    - kubectl: apply -f ../manifests/pdb-blocks-drain/two-replicas.yaml
    - kubectl: create poddisruptionbudget web --selector app=web --min-available 2
    - eventually: counted && budget.status.currentHealthy == 2
    - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
      stdin: &dry-eviction
        apiVersion: policy/v1
        kind: Eviction
        metadata: {name: "${{ pods[0].metadata.name }}"}
        deleteOptions: {dryRun: [All]}
      fails: disruption budget
  within: 90s
  solved:
    - expect: web != null && web.spec.replicas >= 2
      say: The Deployment `web` asks for two pods or more.
    - expect: size(budgets) > 0
      say: Evictions still have a limit.
    - eventually: counted
      say: Every replica is ready.
    - expect: budgets.exists(b, b.status.expectedPods == size(pods) && b.status.desiredHealthy > 0)
      say: Evictions cannot take all pods at once.
    - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
      stdin: *dry-eviction
      may-fail: true
      as: attempt
      say: An eviction is requested, as a dry run.
    - expect: attempt.code == 0
      say: A pod may be evicted.
  solution:
    - kubectl: patch poddisruptionbudget web --type merge -p '{"spec":{"minAvailable":null,"maxUnavailable":1}}'
      say: >-
        The disruption budget wanted two pods of two, so it allowed no eviction. `maxUnavailable: 1` lets one
        go at a time, whatever the number of replicas.

detect:
  - name: no-room
    severity: error
    pitfall: eviction-refused
    mended-by: [max-unavailable, one-more-replica]
    kinds: PodDisruptionBudget
    define:
      # What only runs for a while does not make room.
      lasting: >-
        selected.filter(w, !(w.kind in ['Job', 'CronJob', 'PodTemplate']) && w.pod.spec.restartPolicy == 'Always')
      # For each of those, the least that its autoscalers allow. An autoscaler mostly has its workload's name.
      minimums: >-
        lasting.map(w, cel.bind(all, objects.HorizontalPodAutoscaler,
        (all[?w.metadata.name].spec.scaleTargetRef.name.orValue('') == w.metadata.name ? [w.metadata.name]
        : all.filter(n, all[n].spec.?scaleTargetRef.name.orValue('') == w.metadata.name))
        .map(n, all[n].spec.minReplicas))
        + cel.bind(all, objects[?'ScaledObject.keda.sh'].orValue({}),
        all.filter(n, all[n].spec.?scaleTargetRef.name.orValue('') == w.metadata.name)
        .map(n, math.greatest(1, all[n].spec.?minReplicaCount.orValue(1)))))
      is_scaled: minimums.exists(m, size(m) > 0)
      replicas: >-
        lasting.transformList(i, w, size(minimums[i]) > 0 ? minimums[i][0] : w.spec.?replicas.orValue(1)).sum()
      field: "has(object.spec.maxUnavailable) ? 'maxUnavailable' : 'minAvailable'"
      amount: object.spec[field]
      never: "field == 'maxUnavailable' ? string(amount) in ['0', '0%'] : string(amount) == '100%'"
      # A percentage is rounded up.
      wants_all: >-
        field == 'minAvailable' && replicas <=
        (type(amount) == int ? amount : (int(amount.replace('%', '')) * replicas + 99) / 100)
      # A drain leaves a DaemonSet's pods alone, and the files do not say how many there are.
      is_counted: size(lasting) > 0 && size(selected) < 50 && !lasting.exists(w, w.kind == 'DaemonSet')
    when: is_counted && (never || wants_all) && replicas > 0
    at: object.spec.${{ field }}
    message: >-
      With `${{ field }}: ${{ amount }}` and ${{ replicas }} ${{ replicas == 1 ? 'replica' : 'replicas' }} of
      `${{ lasting[0].metadata.name }}`, the budget `${{ object.metadata.name }}` allows no eviction. Every drain of
      a node with such a pod hangs${{ is_scaled && !never ? ' while the autoscaler is at its minimum' : '' }}.
    fix: >-
      Set `maxUnavailable: 1`${{ field == 'minAvailable' ? ' in place of `minAvailable`' : '' }}${{
      never ? '' : ', or run more replicas' }}.${{ replicas == 1 ? ' With one replica, a drain means downtime.' : '' }}
    patch:
      object.spec.minAvailable: null
      object.spec.maxUnavailable: 1
    proof:
      with: lasting
      vars: {count: "lasting.map(w, w.spec.?replicas.orValue(1)).sum()"}
      watch:
        pods: pods
        budget: poddisruptionbudget/${{ name }}
      setup:
        - kubectl: apply -f ${{ others }} -f ${{ manifest }}
        - eventually: size(pods) == count && budget.status.currentHealthy == count
        - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
          stdin:
            apiVersion: "${{ version.minor < 22 ? 'policy/v1beta1' : 'policy/v1' }}"
            kind: Eviction
            metadata: {name: "${{ pods[0].metadata.name }}"}
          may-fail: true
          as: eviction
      pitfall:
        - expect: eviction.stderr.contains('disruption budget') && budget.status.disruptionsAllowed == 0
          say: Every replica is healthy, and the eviction that a drain would ask for is refused.
      fix:
        - expect: eviction.code == 0
          say: The eviction is granted.
