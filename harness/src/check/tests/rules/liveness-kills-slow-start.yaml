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
