- title: millibytes, and bytes in an init container
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        initContainers: [{name: a, resources: {limits: {memory: 512}}}]
        containers: [{name: b, resources: {limits: {memory: 4096m}}}]
  finds: [limit error app, limit error app]
- title: sound amounts, and no limit
  objects:
    - <<: *pod
      spec:
        containers:
          - {name: a, resources: {limits: {memory: 1288490188800m, cpu: 100m}}}
          - {name: b, resources: {limits: {memory: 134217728}}}
          - {name: c, resources: {limits: {memory: 128M}}}
          - {name: d, resources: {limits: {memory: 0}}}
          - {name: e, resources: {requests: {memory: 128m}}}
  finds: []
