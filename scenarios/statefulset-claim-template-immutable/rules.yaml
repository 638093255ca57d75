# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: changed
    severity: error
    pitfall: update-refused
    mended-by: orphan-and-create
    kinds: StatefulSet
    define:
      # The new templates and the old ones, as the API server compares them.
      both: >-
        [object, oldObject].map(o, o.spec.volumeClaimTemplates.map(t, {
        'name': t.?metadata.?name.orValue(''),
        'labels': t.?metadata.?labels.orValue({}),
        'annotations': t.?metadata.?annotations.orValue({}),
        'size': quantity(string(t.?spec.?resources.?requests.?storage.orValue(0))),
        'accessModes': t.?spec.?accessModes.orValue([]),
        'storageClassName': [t.?spec.?storageClassName].unwrapOpt(),
        'volumeMode': t.?spec.?volumeMode.orValue('Filesystem'),
        'selector': t.?spec.?selector.orValue({}),
        'dataSource': t.?spec.?dataSource.orValue({})}))
      changes: >-
        size(both[0]) != size(both[1]) ? ['number']
        : both[0].transformList(i, t, t.filter(k, t[k] != both[1][i][k])).flatten().distinct().sort()
    when: >-
      object.spec.volumeClaimTemplates != oldObject.spec.volumeClaimTemplates && size(changes) > 0
      && has(object.pod) && !isRecreated(object)
    at: object.spec.volumeClaimTemplates
    message: >-
      The claim templates of `${{ object.metadata.name }}` change in their ${{ changes.join(' and ') }}. They are
      immutable, so the API server refuses the whole update.
    fix: >-
      Leave them as they were, or first run `kubectl delete statefulset ${{ object.metadata.name }} --cascade=orphan`.
      The claims that exist stay as they are either way.
    proof:
      vars:
        stand_in_has_the_change: sets.intersects(changes, ['number', 'name', 'labels', 'size', 'accessModes'])
      # The other immutable fields would be refused in the same words.
      change:
        object.spec.replicas: 1
        object.spec.selector: {matchLabels: {app: stand-in}}
        pod.metadata.labels: {app: stand-in}
        object.spec.serviceName: stand-in
        object.spec.podManagementPolicy: null
        object.spec.updateStrategy: {type: OnDelete}
      watch:
        workload: statefulset/${{ name }}
        pods: pods
      setup:
        - expect: stand_in_has_the_change
        - kubectl: apply -f ${{ old }}
      pitfall:
        - kubectl: apply -f ${{ manifest }}
          fails: updates to statefulset spec .* are forbidden|volumeClaimTemplates.* immutable
          say: The API server refuses the update.
      fix:
        - eventually: size(pods) == 1
        - let: {first: "pods[0].metadata.uid"}
        - kubectl: delete ${{ target }} --cascade=orphan
        - kubectl: apply -f ${{ manifest }}
        - eventually: >-
            pods.exists(p, p.metadata.uid == first && p.metadata.ownerReferences[0].uid == workload.metadata.uid)
          say: Deleted with `--cascade=orphan` and created again, it has the new templates and the same pod.

near-misses:
  - title: the template is removed
    old:
      - &db
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          template: &bare {spec: {containers: []}}
          volumeClaimTemplates: [{metadata: {name: data}, spec: &small {resources: {requests: {storage: 1Gi}}}}]
    objects: [{<<: *db, spec: {template: *bare}}]
    finds: [changed error db]
  - title: a patch says nothing of them
    old: [*db]
    objects: [{<<: *db, spec: {replicas: 2}}]
    finds: []
  - title: a larger size
    old: [*db]
    objects:
      - <<: *db
        spec:
          template: *bare
          volumeClaimTemplates:
            - {metadata: {name: data}, spec: {resources: {requests: {storage: 2Gi}}}}
    finds: [changed error db]
  - title: a label
    old: [*db]
    objects:
      - <<: *db
        spec:
          template: *bare
          volumeClaimTemplates:
            - {metadata: {name: data, labels: {chart: db-2}}, spec: *small}
    finds: [changed error db]
  - title: an empty class is not the default one
    old: [*db]
    objects:
      - <<: *db
        spec:
          template: *bare
          volumeClaimTemplates:
            - {metadata: {name: data}, spec: {<<: *small, storageClassName: ""}}
    finds: [changed error db]
  - title: the same in other words
    old: [*db]
    objects:
      - <<: *db
        spec:
          template: *bare
          volumeClaimTemplates:
            - kind: PersistentVolumeClaim
              metadata: {name: data, annotations: {}}
              spec: {volumeMode: Filesystem, resources: {requests: {storage: 1024Mi}}}
    finds: []
