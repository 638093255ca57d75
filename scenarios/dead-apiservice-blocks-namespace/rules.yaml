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
