- title: a CronJob's pods have the labels too
  objects:
    - &web
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: shop}}
      spec: {containers: [{name: web, ports: [{name: http, containerPort: 8080}]}]}
    - apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec: {jobTemplate: {spec: {template: &plain {metadata: {labels: {app: shop}}, spec: {containers: [{name: a}]}}}}}
    - &service
      apiVersion: v1
      kind: Service
      metadata: {name: shop}
      spec: {selector: {app: shop}, ports: [{port: 8080}]}
  finds: [other-pods warning shop]
- title: a named target port
  objects:
    - *web
    - &worker {apiVersion: apps/v1, kind: Deployment, metadata: {name: worker}, spec: {template: *plain}}
    - {<<: *service, spec: {selector: {app: shop}, ports: [{port: 80, targetPort: http}]}}
  finds: []
- title: a canary serves the same port
  objects: [*web, {<<: *web, metadata: {name: canary, labels: {app: shop}}}, *service]
  finds: []
- title: nothing declares the port
  objects: [*worker, {<<: *worker, metadata: {name: other}}, *service]
  finds: []
- title: the other workload has no replicas
  objects: [*web, {<<: *worker, spec: {replicas: 0, template: *plain}}, *service]
  finds: []
- title: a headless Service
  objects: [*web, *worker, {<<: *service, spec: {clusterIP: None, selector: {app: shop}, ports: [{port: 8080}]}}]
  finds: [other-pods note shop]
