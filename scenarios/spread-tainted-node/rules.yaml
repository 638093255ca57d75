# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: counts-tainted-nodes
    severity: note
    pitfall: two-stay-pending
    mended-by: [honor-taints, node-affinity]
    kinds: [Deployment, StatefulSet, ReplicaSet, ReplicationController, Rollout.argoproj.io]
    each: pod.spec.topologySpreadConstraints
    when: >-
      item.whenUnsatisfiable == 'DoNotSchedule' && item.?nodeTaintsPolicy.orValue('') != 'Honor'
      && has(item.labelSelector) && object.spec.replicas > item.maxSkew
      && !pod.spec.tolerations.exists(t, t.?key.orValue('') == '' && t.?effect.orValue('') in ['', 'NoSchedule'])
      && !(has(pod.spec.affinity.nodeAffinity) && item.?nodeAffinityPolicy.orValue('Honor') == 'Honor'
      && has(pod.spec.affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution))
    message: >-
      The spread of `${{ object.metadata.name }}` counts tainted nodes too. If one `${{ item.topologyKey }}` has only
      such nodes, each of the others takes at most ${{ item.maxSkew }} of its pods, and the rest stay Pending.
    fix: >-
      ${{ version.minor >= 26 ? 'Add `nodeTaintsPolicy: Honor` to the constraint.'
      : 'Exclude the tainted nodes by node affinity.' }}
    patch:
      pod.spec.topologySpreadConstraints[${{ index }}].nodeTaintsPolicy: "${{ version.minor >= 26 ? 'Honor' : null }}"

near-misses:
  - title: a strict spread
    objects:
      - &web
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
        spec:
          replicas: 4
          template:
            spec: &pod
              containers: [{name: a}]
              topologySpreadConstraints:
                - &spread {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}
    finds: [counts-tainted-nodes note web]
  - title: one replica
    objects: [{<<: *web, spec: {template: {spec: *pod}}}]
    finds: []
  - title: only a preference
    objects:
      - <<: *web
        spec:
          replicas: 4
          template: {spec: {<<: *pod, topologySpreadConstraints: [{<<: *spread, whenUnsatisfiable: ScheduleAnyway}]}}
    finds: []
  - title: it tolerates every taint
    objects: [{<<: *web, spec: {replicas: 4, template: {spec: {<<: *pod, tolerations: [{operator: Exists}]}}}}]
    finds: []
