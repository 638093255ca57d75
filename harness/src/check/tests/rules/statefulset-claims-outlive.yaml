- title: a claim template
  objects:
    - &db
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec: &claims {template: &bare {spec: {containers: []}}, volumeClaimTemplates: [{metadata: {name: data}}]}
  finds: [retained note db]
- title: none
  objects: [{<<: *db, spec: {template: *bare}}]
  finds: []
- title: Retain on purpose
  objects: [{<<: *db, spec: {<<: *claims, persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}]
  finds: []
