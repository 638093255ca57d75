# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: calls-a-service
    severity: warning
    pitfall: all-restart
    mended-by: readiness-instead
    define:
      hosts: >-
        container.livenessProbe.exec.command.map(word, string(word)).join(' ')
        .findAll(r'(://| -h ?| --host[= ])[a-z][a-z0-9-]*(\.[a-z0-9-]+\.svc[a-z.]*)?([:/ ]|$)')
        .map(found, found.split('.')[0].find('[a-z][a-z0-9-]*[:/ ]?$').find('[a-z0-9-]+'))
      others: >-
        hosts.filter(host, host in objects.Service
        && !selectedBy.exists(s, s.kind == 'Service' && s.metadata.name == host))
    when: has(container.livenessProbe.exec) && size(others) > 0
    at: container.livenessProbe.exec
    message: >-
      The liveness probe of `${{ container.name }}` calls the Service `${{ others[0] }}`. If that is down, every pod of
      `${{ object.metadata.name }}` is restarted at once.
    fix: Let liveness test only the process itself, and move this check to the readiness probe.

near-misses:
  - title: a probe that calls the database
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec: {containers: [{name: web, livenessProbe: &probe {exec: {command: [pg_isready, -h, db]}}}]}
      - &db {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}}}
    finds: [calls-a-service warning web]
  - title: by its full name
    objects:
      - {<<: *pod, spec: {containers: [{name: web, livenessProbe: {exec: {command: [curl, "http://db.shop.svc/up"]}}}]}}
      - *db
    finds: [calls-a-service warning web]
  - title: its own Service is no dependency
    objects: [*pod, {<<: *db, spec: {selector: {app: web}}}]
    finds: []
  - title: the Service is not in the files
    objects: [*pod]
    finds: []
  - title: in the readiness probe
    objects: [{<<: *pod, spec: {containers: [{name: web, readinessProbe: *probe, livenessProbe: {tcpSocket: {}}}]}}, *db]
    finds: []
