- title: a file of a ConfigMap
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: &spec
        containers: [{name: app, volumeMounts: [{name: v, mountPath: /etc/a, subPath: a}]}]
        volumes: [{name: v, configMap: {name: settings}}]
    - &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: old, b: old}}
  finds: [mount note app]
- title: that key changes
  old: [*pod, *settings]
  objects: [*pod, &new {<<: *settings, data: {a: new, b: old}}]
  finds: [changed warning app, mount note app]
- title: another key changes
  old: [*pod, *settings]
  objects: [*pod, {<<: *settings, data: {a: old, b: new}}]
  finds: [mount note app]
- title: a checksum replaces the pods
  old: [*pod, *settings]
  objects: [{apiVersion: v1, kind: Pod, metadata: {name: app, annotations: {checksum/settings: b}}, spec: *spec}, *new]
  finds: []
- title: a Secret
  objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, secret: {secretName: keys}}]}}]
  finds: [mount note app]
- title: an immutable ConfigMap
  objects: [*pod, {<<: *settings, immutable: true}]
  finds: []
- title: another kind of volume
  objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, emptyDir: {}}]}}]
  finds: []
