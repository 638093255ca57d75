- title: no sizeLimit
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: &spec
        volumes: [{name: v, emptyDir: {medium: Memory}}]
        containers:
          - &app {name: app, resources: {limits: {memory: 1Gi}}, volumeMounts: [{name: v, mountPath: /dev/shm}]}
  finds: [over-the-limit warning app]
- title: a sizeLimit above the limit
  objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 2Gi}}]}}]
  finds: [over-the-limit warning app]
- title: a sizeLimit below it
  objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 64Mi}}]}}]
  finds: []
- title: a folder for keys
  objects: [{<<: *pod, spec: {<<: *spec, containers: [{<<: *app, volumeMounts: [{name: v, mountPath: /keys}]}]}}]
  finds: [over-the-limit note app]
- title: no limit, or only a reader
  objects:
    - <<: *pod
      spec:
        <<: *spec
        containers:
          - {<<: *app, resources: {}}
          - {<<: *app, name: reader, volumeMounts: [{name: v, mountPath: /tmp, readOnly: true}]}
  finds: []
