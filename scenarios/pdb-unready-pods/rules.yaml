# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: default-policy
    severity: note
    versions: ">=1.27"
    pitfall: eviction-blocked
    mended-by: always-allow
    kinds: PodDisruptionBudget
    when: >-
      !has(object.spec.unhealthyPodEvictionPolicy) && size(selected) > 0
      && !(string(object.spec.?minAvailable.orValue(1)) in ['0', '0%'])
      && string(object.spec.?maxUnavailable.orValue(1)) != '100%'
    at: object.spec
    message: >-
      If so many pods of `${{ selected[0].metadata.name }}` are unready that the budget `${{ object.metadata.name }}`
      is not met, not even those can be evicted, and a drain hangs.
    fix: "Set `unhealthyPodEvictionPolicy: AlwaysAllow`."
    patch:
      object.spec.unhealthyPodEvictionPolicy: AlwaysAllow

near-misses:
  - title: the default policy
    objects:
      - &pod {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: a}]}}
      - &budget
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: web}
        spec: &spec {minAvailable: 1, selector: {matchLabels: {app: web}}}
    finds: [default-policy note web]
  - title: 1.26 has no other policy
    k8s: "1.26"
    objects: [*pod, *budget]
    finds: []
  - title: the policy was chosen
    objects: [*pod, {<<: *budget, spec: {<<: *spec, unhealthyPodEvictionPolicy: IfHealthyBudget}}]
    finds: []
  - title: a budget that is always met
    objects: [*pod, {<<: *budget, spec: {<<: *spec, minAvailable: 0}}]
    finds: []
