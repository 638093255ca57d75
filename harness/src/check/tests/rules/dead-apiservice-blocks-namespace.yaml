- title: the Service is in another namespace
  objects:
    - &api
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1.example.com}
      spec: {service: {name: adapter, namespace: metrics}}
    - &service {apiVersion: v1, kind: Service, metadata: {name: adapter, namespace: other}}
  finds: [no-service warning v1.example.com]
- title: the Service is there
  objects: [*api, {<<: *service, metadata: {name: adapter, namespace: metrics}}]
  finds: []
- title: the Service goes wherever it is applied
  objects: [*api, {<<: *service, metadata: {name: adapter}}]
  finds: []
- title: the API server serves it itself
  objects: [{<<: *api, spec: {group: example.com}}]
  finds: []
