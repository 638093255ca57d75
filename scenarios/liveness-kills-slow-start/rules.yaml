# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-startup-probe
    severity: warning
    pitfall: killed-while-loading
    mended-by: startup-probe
    define:
      probe: container.livenessProbe
      # The first probe can come up to one period after the delay.
      earliest: probe.initialDelaySeconds + (probe.failureThreshold - 1) * probe.periodSeconds
      expected: container.?readinessProbe.?initialDelaySeconds.orValue(0)
      is_slower: expected > earliest + probe.periodSeconds
    when: has(container.livenessProbe) && !has(container.startupProbe) && (earliest < 30 || is_slower)
    note-when: "!is_slower"
    at: container.livenessProbe
    message: >-
      If `${{ container.name }}` takes more than about ${{ earliest + probe.periodSeconds }} seconds to start, its
      liveness probe kills it, again and again.${{ is_slower
      ? ' Its readiness probe expects a start of ' + string(expected) + ' seconds.' : '' }}
    fix: Add a `startupProbe` with the same check, whose `failureThreshold` covers the slowest start.
    patch:
      container.startupProbe: >-
        ${{ probe.transformMap(k, v, k in ['exec', 'httpGet', 'tcpSocket', 'grpc', 'timeoutSeconds'], v) }}
      container.startupProbe.failureThreshold: ${{ 30 + expected / 10 }}

near-misses:
  - title: the defaults
    objects: [&pod {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: a, livenessProbe: {}}]}}]
    finds: [no-startup-probe note app]
  - title: readiness expects a start that liveness does not allow
    objects:
      - <<: *pod
        spec:
          containers: [{name: a, livenessProbe: {initialDelaySeconds: 30}, readinessProbe: {initialDelaySeconds: 90}}]
    finds: [no-startup-probe warning app]
  - title: a startup probe, a long delay, or no liveness probe
    objects:
      - <<: *pod
        spec:
          containers:
            - {name: a, livenessProbe: {}, startupProbe: {}}
            - {name: b, livenessProbe: {initialDelaySeconds: 60}}
            - {name: c, readinessProbe: {initialDelaySeconds: 60}}
    finds: []
