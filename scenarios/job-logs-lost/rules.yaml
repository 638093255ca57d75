detect:
  - name: on-failure
    severity: warning
    pitfall: pod-deleted
    mended-by: restart-never
    kinds: [Job, CronJob]
    define:
      job: "object.kind == 'CronJob' ? object.spec.jobTemplate.spec : object.spec"
      # Then its pods would go under any policy.
      is_removed: >-
        job.?ttlSecondsAfterFinished.orValue(1) == 0 || object.spec.?failedJobsHistoryLimit.orValue(1) == 0
        || object.metadata.annotations[?'helm.sh/hook-delete-policy'].orValue('').contains('hook-failed')
    when: pod.spec.restartPolicy == 'OnFailure' && !is_removed
    # A hook fails while somebody watches, and can be run again.
    note-when: "'helm.sh/hook' in object.metadata.annotations"
    at: pod.spec.restartPolicy
    message: >-
      If ${{ object.kind == 'Job' ? 'the Job' : 'a Job of' }} `${{ object.metadata.name }}` uses up its retries, its pod
      is deleted, and with it the log that says why.
    fix: "Set `restartPolicy: Never`."
    patch: {pod.spec.restartPolicy: Never}
    proof:
      watch: {run: job/run, pods: pods}
      define:
        containers: >-
          podSpec.containers.map(c, {'name': c.name, 'image': c.image, 'command': ['sh', '-c', 'echo the cause; exit 1']})
      setup:
        # One run that fails, with no retries to wait for.
        - kubectl: create -f -
          stdin:
            apiVersion: batch/v1
            kind: Job
            metadata: {name: run}
            spec:
              backoffLimit: 0
              template:
                spec: "${{ podSpec.transformMap(k, v, k == 'containers' ? containers : v) }}"
          as: created
        - {eventually: size(pods) == 1, since: created}
        - eventually: condition(run, 'Failed').reason == 'BackoffLimitExceeded'
      pitfall:
        - eventually: size(pods) == 0
          say: The Job has failed, and no pod is left to read a log from.
      fix:
        - kubectl: logs job/run
          until: result.stdout.contains('the cause')
          say: The Job has failed, and its pod's log says why.
