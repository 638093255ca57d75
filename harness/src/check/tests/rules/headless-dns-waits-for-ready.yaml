- title: three members with a readiness probe
  objects:
    - &members
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec: &three
        replicas: 3
        serviceName: db
        template: {metadata: {labels: {app: db}}, spec: {containers: [{name: a, readinessProbe: {}}]}}
    - &service {apiVersion: v1, kind: Service, metadata: {name: db}, spec: &spec {clusterIP: None, selector: {app: db}}}
  finds: [unready-peers note db]
- title: one replica has no peers
  objects: [{<<: *members, spec: {<<: *three, replicas: 1}}, *service]
  finds: []
- title: another Service gives them their names
  objects: [{<<: *members, spec: {<<: *three, serviceName: peers}}, *service]
  finds: []
- title: only the old annotation
  objects:
    - &annotated
      <<: *service
      metadata: {name: db, annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: "true"}}
  finds: [old-annotation warning db]
- title: the annotation and the field
  objects: [*members, {<<: *annotated, spec: {<<: *spec, publishNotReadyAddresses: true}}]
  finds: []
