# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-room
    severity: error
    pitfall: eviction-refused
    mended-by: [max-unavailable, one-more-replica]
    kinds: PodDisruptionBudget
    vars: {passing: [Job, CronJob, PodTemplate]}
    define:
      # What only runs for a while does not make room.
      lasting: selected.filter(w, !(w.kind in vars.passing) && w.pod.spec.restartPolicy == 'Always')
      # An Argo Rollout runs the template of the workload in its `workloadRef`, and may scale that one down.
      rollouts: lasting.map(w, scaledBy[w.kind + '/' + w.metadata.name].filter(s, s.kind == 'Rollout'))
      running: >-
        lasting.transformList(i, w, rollouts[i]
        + (rollouts[i].all(r, r.spec.workloadRef.?scaleDown.orValue('never') == 'never') ? [w] : [])).flatten()
      # For each of those, the least that its autoscalers allow.
      minimums: >-
        running.map(w, scaledBy[w.kind + '/' + w.metadata.name]).map(all,
        all.map(s, s.kind == 'HorizontalPodAutoscaler', s.spec.minReplicas)
        + all.map(s, s.kind == 'ScaledObject', math.greatest(1, s.spec.?minReplicaCount.orValue(1))))
      is_scaled: minimums.exists(m, size(m) > 0)
      replicas: >-
        running.transformList(i, w, size(minimums[i]) > 0 ? minimums[i][0] : w.spec.?replicas.orValue(1)).sum()
      field: "has(object.spec.maxUnavailable) ? 'maxUnavailable' : 'minAvailable'"
      amount: object.spec[field]
      never: >-
        string(amount) in (field == 'minAvailable' ? ['100%'] : ['0', '0%'])
      wants_all: field == 'minAvailable' && replicas <= roundUp(amount, replicas)
      # A drain leaves a DaemonSet's pods alone, and the files do not say how many there are.
      is_counted: lasting.all(w, w.kind != 'DaemonSet')
    when: (never || wants_all) && is_counted && replicas > 0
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
      with: lasting + rollouts.flatten()
      vars: {count: "running.map(w, w.spec.?replicas.orValue(1)).sum()"}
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

near-misses:
  - title: one replica by default, and minAvailable 1
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: web}]}}}
      - &budget
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: {minAvailable: 1, selector: &all {matchLabels: {app: web}}}
    finds: [no-room error web]
  - title: no workload in the files
    objects: [*budget]
    finds: []
  - title: two workloads add up
    objects: [*web, {<<: *web, metadata: {name: canary}}, *budget]
    finds: []
  - title: a Job makes no room
    objects: [*web, {<<: *web, apiVersion: batch/v1, kind: Job}, *budget]
    finds: [no-room error web]
  - title: 70% of three is three
    objects:
      - &three {<<: *web, spec: {replicas: 3, template: *pod}}
      - {<<: *budget, spec: {minAvailable: 70%, selector: *all}}
    finds: [no-room error web]
  - title: 66% of three is two
    objects: [*three, {<<: *budget, spec: {minAvailable: 66%, selector: *all}}]
    finds: []
  - title: maxUnavailable 0
    objects: [*three, {<<: *budget, spec: {maxUnavailable: 0, selector: *all}}]
    finds: [no-room error web]
  - title: a percentage in maxUnavailable is rounded up too
    objects: [*web, {<<: *budget, spec: {maxUnavailable: 10%, selector: *all}}]
    finds: []
  - title: no replicas
    objects: [{<<: *web, spec: {replicas: 0, template: *pod}}, *budget]
    finds: []
  - title: a DaemonSet
    objects: [{<<: *web, kind: DaemonSet}, *budget]
    finds: []
  - title: an autoscaler of another name keeps two
    objects:
      - *web
      - *budget
      - &scaler
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: scaler}
        spec: {minReplicas: 2, scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}}
    finds: []
  - title: an autoscaler may go down to one
    objects: [*three, *budget, {<<: *scaler, metadata: {name: web}, spec: {scaleTargetRef: *target}}]
    finds: [no-room error web]
  - title: KEDA keeps two, of a Deployment unless it names another kind
    objects:
      - *web
      - *budget
      - apiVersion: keda.sh/v1alpha1
        kind: ScaledObject
        metadata: {name: scaler}
        spec: {minReplicaCount: 2, scaleTargetRef: {name: web}}
    finds: []
  - title: the autoscaler is that of a namesake of another kind
    objects: [*web, *budget, {<<: *scaler, spec: {minReplicas: 2, scaleTargetRef: {<<: *target, kind: StatefulSet}}}]
    finds: [no-room error web]
  - title: a Rollout takes the Deployment over, and runs four
    objects:
      - *web
      - *budget
      - &rollout
        apiVersion: argoproj.io/v1alpha1
        kind: Rollout
        metadata: {name: canary}
        spec: {replicas: 4, workloadRef: &taken {<<: *target, scaleDown: onsuccess}}
    finds: []
  - title: a Rollout scales the Deployment's three down, and runs one
    objects: [*three, *budget, &single {<<: *rollout, spec: {workloadRef: *taken}}]
    finds: [no-room error web]
  - title: without scaleDown, the Deployment's pod runs beside the Rollout's
    objects: [*web, *budget, {<<: *rollout, spec: {workloadRef: *target}}]
    finds: []
  - title: the Rollout takes another Deployment over
    objects: [*web, *budget, {<<: *rollout, spec: {replicas: 4, workloadRef: {<<: *taken, name: other}}}]
    finds: [no-room error web]
  - title: the Rollout's autoscaler keeps two
    objects:
      - *web
      - *budget
      - *single
      - {<<: *scaler, spec: {minReplicas: 2, scaleTargetRef: {apiVersion: argoproj.io/v1alpha1, kind: Rollout, name: canary}}}
    finds: []
