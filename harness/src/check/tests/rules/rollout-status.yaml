- title: a long grace period
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: &slow {spec: {containers: [], terminationGracePeriodSeconds: 300}}}
  finds: [slow-to-stop note web]
- title: a preStop hook
  objects: [{<<: *web, spec: {template: {spec: {containers: [{lifecycle: {preStop: {sleep: {seconds: 9}}}}]}}}}]
  finds: [slow-to-stop note web]
- {title: the default grace period, objects: [{<<: *web, spec: {template: {spec: {containers: [{}]}}}}], finds: []}
- {title: Recreate, objects: [{<<: *web, spec: {strategy: {type: Recreate}, template: *slow}}], finds: []}
