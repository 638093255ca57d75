detect:
  - name: many-completions
    severity: warning
    pitfall: work-repeated
    mended-by: leave-the-pods
    versions: "<1.23"
    kinds: [Job, CronJob]
    define:
      job: "object.kind == 'CronJob' ? object.spec.jobTemplate.spec : object.spec"
    when: job.completions > 1
    at: "object.spec${{ object.kind == 'CronJob' ? '.jobTemplate.spec' : '' }}.completions"
    message: >-
      `${{ object.metadata.name }}` needs ${{ job.completions }} completions. If a finished pod is deleted before the
      last one ends, as with its node, this version forgets it and does its work again.
    fix: Leave the finished pods alone until the Job has ended, or upgrade to 1.25.
