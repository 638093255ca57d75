- title: a variable that is listed twice
  objects:
    - &twice
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: &template {spec: {containers: [{name: app, env: [{name: A}, {name: B}, {name: A, value: a}]}]}}}
  finds: [twice warning web]
- title: in a CronJob's init container
  objects:
    - apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        jobTemplate:
          spec: {template: {spec: {initContainers: [{name: a, env: [{name: A}, {name: A}]}], containers: [{name: b}]}}}
  finds: [twice warning report]
- title: a Job is never patched
  objects: [{apiVersion: batch/v1, kind: Job, metadata: {name: report}, spec: {template: *template}}]
  finds: []
- title: once in each of two containers
  objects:
    - <<: *twice
      spec: {template: {spec: {containers: [{name: app, env: [{name: A}]}, {name: proxy, env: [{name: A}]}]}}}
  finds: []
- title: the duplicate is removed
  old: [*twice]
  objects: [{<<: *twice, spec: {template: {spec: {containers: [{name: app, env: [{name: B}, {name: A}]}]}}}}]
  finds: [removed error web]
- title: both are removed on purpose
  old: [*twice]
  objects: [{<<: *twice, spec: {template: {spec: {containers: [{name: app, env: [{name: B}]}]}}}}]
  finds: []
