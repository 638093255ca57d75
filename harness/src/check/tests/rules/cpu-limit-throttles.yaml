- title: half a core, as a number
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: &spec {containers: [&half {name: app, resources: {limits: {cpu: 0.5}}}]}
  finds: [below-one-core note app]
- title: whole cores, a request, and work that nobody waits for
  objects:
    - <<: *pod
      spec:
        initContainers: [*half]
        containers: [{name: a, resources: {limits: {cpu: 2}}}, {name: b, resources: {requests: {cpu: 100m}}}]
    - {apiVersion: batch/v1, kind: Job, metadata: {name: report}, spec: {template: {spec: *spec}}}
  finds: []
