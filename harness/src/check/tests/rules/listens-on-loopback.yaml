- title: a probe, by the port's name
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: web}}
      spec:
        containers:
          - &probed
            <<: &web {name: web, args: ["--listen-address=127.0.0.1:80"], ports: [{name: http, containerPort: 80}]}
            livenessProbe: {httpGet: {port: http}}
  finds: [unreachable warning web]
- title: a Service
  objects:
    - {<<: *pod, spec: {containers: [*web]}}
    - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
  finds: [unreachable warning web]
- title: a probe of the node's loopback address, and one of another port
  objects:
    - <<: *pod
      spec:
        hostNetwork: true
        containers:
          - {<<: *web, livenessProbe: {httpGet: {host: 127.0.0.1, port: 80}}, readinessProbe: {tcpSocket: {port: 81}}}
  finds: []
- title: a proxy takes the port on the pod's address
  objects: [{<<: *pod, spec: {containers: [*probed, {name: proxy, args: ["--listen=[$(IP)]:80"]}]}}]
  finds: []
