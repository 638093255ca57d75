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
