# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: two-protocols
    severity: error
    versions: "<1.24"
    pitfall: refused
    mended-by: two-services
    kinds: Service
    define:
      protocols: object.spec.ports.map(p, p.protocol).distinct()
    when: object.spec.type == 'LoadBalancer' && size(protocols) > 1
    at: object.spec.ports
    message: >-
      The LoadBalancer Service `${{ object.metadata.name }}` has ${{ protocols.join(' and ') }} ports, so the API
      server refuses it before 1.24.
    fix: Make one Service for each protocol.

near-misses:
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
