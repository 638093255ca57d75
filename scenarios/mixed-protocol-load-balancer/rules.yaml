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
