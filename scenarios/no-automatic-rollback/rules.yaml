# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: deadline
    severity: note
    pitfall: stays-broken
    mended-by: undo
    kinds: Deployment
    # Whoever shortens the deadline expects something of it.
    when: object.spec.progressDeadlineSeconds < 600
    at: object.spec.progressDeadlineSeconds
    message: >-
      After ${{ object.spec.progressDeadlineSeconds }} seconds without progress, a rollout of
      `${{ object.metadata.name }}` is only marked as failed. Kubernetes does not roll it back.
    fix: Have the pipeline run `kubectl rollout undo` when `kubectl rollout status` fails.

near-misses:
  - title: a short deadline
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {progressDeadlineSeconds: 60, template: &bare {spec: {containers: []}}}
    finds: [deadline note web]
  - title: the default
    objects: [{<<: *web, spec: {template: *bare}}]
    finds: []
