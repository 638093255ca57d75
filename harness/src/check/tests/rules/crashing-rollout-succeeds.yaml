- title: no probe
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: &plain {spec: {containers: [{name: a}]}}}
  finds: [no-probe note web]
- title: a readiness probe
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, readinessProbe: {}}]}}}}]
  finds: []
- title: a startup probe
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, startupProbe: {}}]}}}}]
  finds: []
- title: minReadySeconds
  objects: [{<<: *web, spec: {minReadySeconds: 10, template: *plain}}]
  finds: []
