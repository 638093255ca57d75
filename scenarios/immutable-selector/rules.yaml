# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: changed
    severity: error
    pitfall: update-refused
    mended-by: [template-only, create-again]
    kinds: [Deployment, StatefulSet, DaemonSet, ReplicaSet]
    define:
      now: object.spec.selector.?matchLabels.orValue({})
      before: oldObject.spec.selector.?matchLabels.orValue({})
      keys: (unmet(now, before) + unmet(before, now)).distinct().sort()
    when: >-
      object.spec.selector != oldObject.spec.selector && object.apiVersion == 'apps/v1' && !isRecreated(object)
      && (size(keys) > 0
      || object.spec.selector.?matchExpressions.orValue([]) != oldObject.spec.selector.?matchExpressions.orValue([]))
    at: object.spec.selector
    message: >-
      The selector of `${{ object.metadata.name }}` changes in
      `${{ size(keys) > 0 ? keys.join('`, `') : 'matchExpressions' }}`. It is immutable, so the API server refuses the
      whole update.
    fix: >-
      Keep the old selector, and its labels on the pods. If it must change, delete the ${{ object.kind }} and create it
      again, which stops its pods.
    patch:
      object.spec.selector: ${{ oldObject.spec.selector }}
      pod.metadata.labels: ${{ merged(pod.metadata.labels, before) }}
    proof:
      # A StatefulSet's other immutable fields would be refused in the same words.
      change:
        object.spec.volumeClaimTemplates: null
        object.spec.podManagementPolicy: null
        object.spec.serviceName: null
      setup:
        - kubectl: apply -f ${{ old }} -o jsonpath={.metadata.uid}
          as: created
      pitfall:
        - kubectl: apply -f ${{ manifest }}
          fails: (?s)spec.selector.*immutable|updates to statefulset spec .* are forbidden
          say: The API server refuses the update.
      fix:
        - kubectl: apply -f ${{ manifest }} -o jsonpath={.metadata.uid}
          as: updated
        - expect: updated.stdout == created.stdout
          say: With the old selector, the same object is updated.

near-misses:
  - title: a label's value changes
    old:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {selector: {matchLabels: {app: a}}, template: &bare {spec: {containers: []}}}
    objects: [&other {<<: *web, spec: {selector: {matchLabels: {app: b}}, template: *bare}}]
    finds: [changed error web]
  - title: a DaemonSet gets an expression
    old: [{<<: *web, kind: DaemonSet}]
    objects:
      - <<: *web
        kind: DaemonSet
        spec: {selector: {matchLabels: {app: a}, matchExpressions: [{key: b, operator: Exists}]}, template: *bare}
    finds: [changed error web]
  - title: an empty list is no change
    old: [*web]
    objects: [{<<: *web, spec: {selector: {matchLabels: {app: a}, matchExpressions: []}, template: *bare}}]
    finds: []
  - title: a new name
    old: [*web]
    objects: [{<<: *other, metadata: {name: new}}]
    finds: []
  - title: Flux creates it again
    old: [*web]
    objects: [{<<: *other, metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}}]
    finds: []
