# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-probe
    severity: note
    pitfall: reported-as-success
    mended-by: readiness-probe
    kinds: Deployment
    when: >-
      !pod.spec.containers.exists(c, has(c.readinessProbe) || has(c.startupProbe)) && !has(pod.spec.readinessGates)
      && object.spec.minReadySeconds == 0 && object.spec.strategy.type == 'RollingUpdate' && object.spec.replicas > 0
    at: pod.spec.containers[0]
    message: >-
      A pod of `${{ object.metadata.name }}` counts as ready once its process exists. A release that crashes a few
      seconds later replaces every good pod, and is reported as a success.
    fix: Add a `readinessProbe`. For a program with nothing to probe, set `minReadySeconds`.
    patch: {object.spec.minReadySeconds: 30}

near-misses:
  - title: no probe
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: &plain {spec: {containers: [{name: a}]}}}
    finds: [no-probe note web]
  - title: a readiness probe
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, readinessProbe: {}}]}}}}]
    finds: []
  - title: a startup probe
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, startupProbe: {}}]}}}}]
    finds: []
  - title: minReadySeconds
    objects: [{<<: *web, spec: {minReadySeconds: 10, template: *plain}}]
    finds: []
