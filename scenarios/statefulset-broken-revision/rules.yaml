# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: ordered
    severity: note
    pitfall: stays-broken
    mended-by: [parallel, parallel-again, delete-the-pod]
    kinds: StatefulSet
    when: >-
      object.spec.podManagementPolicy == 'OrderedReady' && object.spec.updateStrategy.type == 'RollingUpdate'
      && object.spec.replicas > 0 && has(object.pod)
    at: object.spec.podManagementPolicy
    message: >-
      If an update leaves a pod of `${{ object.metadata.name }}` unready, neither a rollback nor a mended release
      replaces that pod.
    fix: >-
      Delete the broken pod after the rollback. A new StatefulSet whose pods need no order can have
      `podManagementPolicy: Parallel`.
    patch: {object.spec.podManagementPolicy: Parallel}

  - name: policy-changed
    severity: error
    pitfall: parallel-afterwards
    mended-by: delete-the-pod
    kinds: StatefulSet
    when: >-
      object.spec.podManagementPolicy != oldObject.spec.podManagementPolicy
      && has(object.pod) && !isRecreated(object)
    at: object.spec.podManagementPolicy
    message: >-
      The `podManagementPolicy` of `${{ object.metadata.name }}` changes to ${{ object.spec.podManagementPolicy }}. It
      is immutable, so the API server refuses the whole update.
    fix: >-
      Keep ${{ oldObject.spec.podManagementPolicy }}, or first run
      `kubectl delete statefulset ${{ object.metadata.name }} --cascade=orphan`.
    patch:
      object.spec.podManagementPolicy: ${{ oldObject.spec.podManagementPolicy }}

near-misses:
  - title: the default policy
    objects:
      - &db
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec: {template: &bare {spec: {containers: []}}}
    finds: [ordered note db]
  - title: Parallel
    objects: [&parallel {<<: *db, spec: {podManagementPolicy: Parallel, template: *bare}}]
    finds: []
  - title: OnDelete
    objects: [{<<: *db, spec: {updateStrategy: {type: OnDelete}, template: *bare}}]
    finds: []
  - title: the policy changes
    old: [*db]
    objects: [*parallel]
    finds: [policy-changed error db]
  - title: the default is spelled out
    old: [*db]
    objects: [{<<: *db, spec: {podManagementPolicy: OrderedReady, template: *bare}}]
    finds: [ordered note db]
  - title: Flux creates it again
    old: [*db]
    objects: [{<<: *parallel, metadata: {name: db, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}}]
    finds: []
