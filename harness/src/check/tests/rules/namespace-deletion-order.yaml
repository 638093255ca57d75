- title: a finalizer in a template
  objects:
    - &app
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: app}
      spec: {template: {metadata: {finalizers: [example.com/hold]}, spec: &spec {containers: [{name: a}]}}}
  finds: [pod-finalizer warning app]
- title: 1.32 deletes the rest
  k8s: "1.32"
  objects: [*app]
  finds: []
- title: the finalizer is the Deployment's
  objects: [{<<: *app, metadata: {name: app, finalizers: [example.com/hold]}, spec: {template: {spec: *spec}}}]
  finds: []
- title: the Job controller's own
  objects:
    - {apiVersion: v1, kind: Pod, metadata: {name: a, finalizers: [batch.kubernetes.io/job-tracking]}, spec: *spec}
  finds: []
