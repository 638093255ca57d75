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
