- title: a StatefulSet's own claim
  objects:
    - apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]
        template:
          spec:
            containers:
              - &app {name: app, securityContext: {runAsUser: 999}, volumeMounts: [{name: data, mountPath: /data}]}
  finds: [no-fs-group warning db]
- title: a claim in the files
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: &spec {containers: [*app], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
    - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}
  finds: [no-fs-group warning app]
- title: a claim that is not in the files
  objects: [*pod]
  finds: []
- title: a shared folder
  objects: [*pod, {<<: *claim, spec: {accessModes: [ReadWriteMany]}}]
  finds: []
- title: a group, an init container that is root, or no user
  objects:
    - *claim
    - {<<: *pod, metadata: {name: a}, spec: {<<: *spec, securityContext: {fsGroup: 0}}}
    - {<<: *pod, metadata: {name: b}, spec: {<<: *spec, initContainers: [&root {<<: *app, securityContext: {}}]}}
    - {<<: *pod, metadata: {name: c}, spec: {<<: *spec, containers: [*root]}}
  finds: []
