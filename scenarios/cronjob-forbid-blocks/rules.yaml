detect:
  - name: no-deadline
    severity: warning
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
