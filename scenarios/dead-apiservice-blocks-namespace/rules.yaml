# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-service
    severity: warning
    pitfall: stays-terminating
    mended-by: delete-the-apiservice
    kinds: APIService
    define:
      server: object.spec.service
    when: >-
      has(server.name) && !everywhere.Service[?server.name].orValue([])
      .exists(s, s.metadata.?namespace.orValue(server.namespace) == server.namespace)
    at: object.spec.service
    message: >-
      The APIService `${{ object.metadata.name }}` needs the Service `${{ server.namespace }}/${{ server.name }}`, which
      is not in these files. Unless it is in the cluster, every namespace that is deleted stays Terminating.
    fix: Name the Service of its server, or remove the APIService.

near-misses:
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
