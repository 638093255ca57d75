- title: an hour of grace
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: &spec {terminationGracePeriodSeconds: 3600, containers: [{name: app, livenessProbe: {}}, {name: other}]}
  finds: [long-wait warning app]
- title: two minutes
  objects: [{<<: *pod, spec: {<<: *spec, terminationGracePeriodSeconds: 120}}]
  finds: [long-wait note app]
- title: the defaults
  objects: [{<<: *pod, spec: {containers: [{name: app, livenessProbe: {}}]}}]
  finds: []
- title: the probe has its own
  objects:
    - &own {<<: *pod, spec: {<<: *spec, containers: [{name: app, livenessProbe: {terminationGracePeriodSeconds: 5}}]}}
  finds: []
- title: which an old cluster drops
  k8s: "1.24"
  objects: [*own]
  finds: [long-wait warning app]
