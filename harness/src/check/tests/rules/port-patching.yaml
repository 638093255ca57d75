- title: one port under two names
  objects:
    - &twice
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec: {containers: [{name: a, ports: [{name: x, containerPort: 80, protocol: TCP}, {containerPort: 80}]}]}
  finds: [duplicate warning web]
- title: TCP beside UDP
  objects:
    - &both
      <<: *twice
      spec:
        template: {spec: {containers: [{name: a, ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}]}]}}
  finds: [two-protocols note web]
- title: the same port in two containers
  objects:
    - &once
      <<: *twice
      spec:
        template:
          spec: {containers: [{name: a, ports: [{containerPort: 80}]}, {name: b, ports: [{containerPort: 80}]}]}
  finds: []
- title: the ports of a Job are never patched
  objects: [{<<: *twice, apiVersion: batch/v1, kind: Job}]
  finds: []
- {title: UDP is added, old: [*once], objects: [*both], finds: [two-protocols note web, lost-in-update warning web]}
- {title: a duplicate is removed, old: [*twice], objects: [*once], finds: [lost-in-update warning web]}
- title: both protocols are added at once
  old: [{<<: *twice, spec: {template: {spec: {containers: [{name: a}]}}}}]
  objects: [*both]
  finds: [two-protocols note web]
