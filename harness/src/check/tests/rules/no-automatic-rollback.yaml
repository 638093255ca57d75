- title: a short deadline
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {progressDeadlineSeconds: 60, template: &bare {spec: {containers: []}}}
  finds: [deadline note web]
- title: the default
  objects: [{<<: *web, spec: {template: *bare}}]
  finds: []
