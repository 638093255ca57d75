# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-deadline
    severity: note
    pitfall: later-runs-skipped
    mended-by: active-deadline
    versions: ">=1.21"
    kinds: CronJob
    when: >-
      object.spec.concurrencyPolicy == 'Forbid' && !object.spec.suspend
      && !has(object.spec.jobTemplate.spec.activeDeadlineSeconds) && !has(pod.spec.activeDeadlineSeconds)
    at: object.spec.concurrencyPolicy
    message: >-
      If one run of `${{ object.metadata.name }}` hangs or cannot pull its image, it stays active for good. Every later
      run is then skipped, and no Job fails.
    fix: Set `activeDeadlineSeconds` in `jobTemplate.spec`, above the longest sound run.
    patch: {object.spec.jobTemplate.spec.activeDeadlineSeconds: 3600}

near-misses:
  - title: a starting deadline does not help
    objects:
      - &cron
        apiVersion: batch/v1
        kind: CronJob
        metadata: {name: report}
        spec: &spec
          concurrencyPolicy: Forbid
          startingDeadlineSeconds: 60
          jobTemplate: {spec: &job {template: {spec: {containers: [{name: app}]}}}}
    finds: [no-deadline note report]
  - title: a deadline, another policy, or no runs
    objects:
      - {<<: *cron, metadata: {name: a}, spec: {<<: *spec, jobTemplate: {spec: {<<: *job, activeDeadlineSeconds: 60}}}}
      - {<<: *cron, metadata: {name: b}, spec: {<<: *spec, concurrencyPolicy: Replace}}
      - {<<: *cron, metadata: {name: c}, spec: {<<: *spec, suspend: true}}
    finds: []
