- title: a label too many, on the workload of the same name
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          metadata: {labels: {app: web, part: shop}}
          spec: {containers: [{name: web, ports: [{name: http, containerPort: 8080}]}]}
    - &service {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web, tier: front}}}
  finds: [selector warning web]
- title: no workload in the files
  objects: [*service]
  finds: []
- title: the workload is in another namespace
  objects: [*web, {<<: *service, metadata: {name: web, namespace: other}}]
  finds: []
- title: a workload of another name has most of the labels
  objects: [*web, {<<: *service, metadata: {name: front}, spec: {selector: {app: web, part: shop, tier: front}}}]
  finds: [selector note front]
- title: a label that the program sets on its leader
  objects: [*web, {<<: *service, spec: {selector: {app: web, role: primary}}}]
  finds: [selector note web]
- title: a label that a controller adds
  objects: [*web, {<<: *service, spec: {selector: {app: web, statefulset.kubernetes.io/pod-name: web-0}}}]
  finds: []
- title: an ExternalName Service ignores its selector
  objects: [*web, {<<: *service, spec: {type: ExternalName, selector: {app: other}}}]
  finds: []
- title: a port name that no container has, beside one that it has
  objects:
    - *web
    - {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}, {port: 81, targetPort: web}]}}
  finds: [port-name error web]
- title: the name is that of a port of another protocol
  objects: [*web, {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http, protocol: UDP}]}}]
  finds: [port-name error web]
- title: clients of a headless Service reach the pod all the same
  objects: [*web, {<<: *service, spec: {clusterIP: None, selector: {app: web}, ports: [{port: 80, targetPort: web}]}}]
  finds: [port-name note web]
- title: a number need not be declared
  objects: [*web, {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 9090}]}}]
  finds: []
- title: a sidecar has the port
  objects:
    - apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: web}}
      spec:
        containers: [{name: web}]
        initContainers: [{name: proxy, restartPolicy: Always, ports: [{name: web, containerPort: 80}]}]
    - {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: web}]}}
  finds: []
