detect:
  - name: protects-none
    severity: warning
    versions: "<1.29"
    pitfall: empty-selector
    mended-by: explicit-selector
    kinds: PodDisruptionBudget
    when: &is-empty >-
      size(object.spec.selector.?matchLabels.orValue({})) == 0
      && size(object.spec.selector.?matchExpressions.orValue([])) == 0
    at: object.spec.selector
    message: >-
      The budget `${{ object.metadata.name }}` has an empty selector, so a drain evicts pods in spite of
      it${{ version.minor >= 25 ? ', unless the cluster has a late patch of 1.' + string(version.minor) : '' }}.
    fix: &by-label Select the pods by a label.

  - name: covers-all
    severity: warning
    versions: ">=1.29"
    pitfall: empty-selector
    mended-by: explicit-selector
    kinds: PodDisruptionBudget
    when: *is-empty
    at: object.spec.selector
    message: >-
      The budget `${{ object.metadata.name }}` has an empty selector, so from 1.29 it governs the eviction of every
      pod in its namespace. If that has other pods than those that you meant, it can block their drains.
    fix: *by-label
