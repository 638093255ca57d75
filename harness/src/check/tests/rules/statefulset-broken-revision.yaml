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
