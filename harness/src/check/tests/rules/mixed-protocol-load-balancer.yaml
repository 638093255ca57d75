- title: TCP by default, and UDP
  k8s: "1.23"
  objects:
    - &service
      apiVersion: v1
      kind: Service
      metadata: {name: dns}
      spec: {type: LoadBalancer, ports: &both [{port: 53}, {port: 53, protocol: UDP}]}
  finds: [two-protocols error dns]
- title: 1.24 accepts it
  k8s: "1.24"
  objects: [*service]
  finds: []
- title: a NodePort may mix them
  k8s: "1.23"
  objects: [{<<: *service, spec: {type: NodePort, ports: *both}}]
  finds: []
- title: TCP, written once
  k8s: "1.23"
  objects: [{<<: *service, spec: {type: LoadBalancer, ports: [{port: 80}, {port: 443, protocol: TCP}]}}]
  finds: []
