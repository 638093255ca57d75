- title: behind a Service
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {metadata: &labelled {labels: {app: web}}, spec: {containers: [{name: a}]}}}
    - &service {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}
  finds: [no-delay note web]
- title: no Service
  objects: [*web]
  finds: []
- title: a headless one
  objects: [*web, {<<: *service, spec: {clusterIP: None, selector: {app: web}}}]
  finds: []
- title: a preStop hook
  objects:
    - *service
    - <<: *web
      spec: {template: {metadata: *labelled, spec: {containers: [{lifecycle: {preStop: {sleep: {seconds: 9}}}}]}}}
  finds: []
