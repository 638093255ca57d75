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
