# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: protects-none
    severity: warning
    versions: "<1.29"
    pitfall: empty-selector
    mended-by: explicit-selector
    kinds: PodDisruptionBudget
    when: &is-empty size(selectorKeys(object.spec.selector)) == 0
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

near-misses:
  - title: an empty selector
    objects: [&budget {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: {selector: {}}}]
    finds: [covers-all warning all]
  - title: empty labels, before 1.29
    k8s: "1.24"
    objects: [{<<: *budget, spec: {selector: {matchLabels: {}}}}]
    finds: [protects-none warning all]
  - title: no selector is not an empty one
    objects: [{<<: *budget, spec: {minAvailable: 1}}]
    finds: []
  - title: an expression
    objects: [{<<: *budget, spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}}}]
    finds: []
