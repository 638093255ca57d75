- title: a NodePort before a Deployment
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a}]}}}
    - &service
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: &spec {type: NodePort, externalTrafficPolicy: Local, selector: {app: web}}
  finds: [nodes-without-a-pod warning web]
- title: a load balancer
  objects: [*web, {<<: *service, spec: {<<: *spec, type: LoadBalancer}}]
  finds: [nodes-without-a-pod note web]
- title: a pod on every node
  objects: [{<<: *web, kind: DaemonSet}, *service]
  finds: []
- title: the default policy
  objects: [*web, {<<: *service, spec: {type: NodePort, selector: {app: web}}}]
  finds: []
