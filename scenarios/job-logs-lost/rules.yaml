# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: on-failure
    severity: note
    pitfall: pod-deleted
    mended-by: restart-never
    kinds: [Job, CronJob]
    define:
      job: jobSpec(object)
      # Then its pods would go under any policy.
      is_removed: >-
        job.?ttlSecondsAfterFinished.orValue(1) == 0 || object.spec.?failedJobsHistoryLimit.orValue(1) == 0
        || object.metadata.annotations[?'helm.sh/hook-delete-policy'].orValue('').contains('hook-failed')
    when: pod.spec.restartPolicy == 'OnFailure' && !is_removed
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

near-misses:
  - title: a Job and a CronJob
    objects:
      - &job
        apiVersion: batch/v1
        kind: Job
        metadata: {name: once}
        spec: &spec {template: {spec: {restartPolicy: OnFailure, containers: [{name: app}]}}}
      - &cron {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: *spec}}}
    finds: [on-failure note once, on-failure note nightly]
  - title: a hook
    objects: [{<<: *job, metadata: {name: once, annotations: {helm.sh/hook: pre-install}}}]
    finds: [on-failure note once]
  - title: a failed Job is removed anyway
    objects:
      - {<<: *job, spec: {<<: *spec, ttlSecondsAfterFinished: 0}}
      - {<<: *job, metadata: {name: hook, annotations: {helm.sh/hook-delete-policy: "hook-succeeded,hook-failed"}}}
      - {<<: *cron, spec: {failedJobsHistoryLimit: 0, jobTemplate: {spec: *spec}}}
    finds: []
  - title: Never, and a bare pod
    objects:
      - {<<: *job, spec: {template: {spec: {restartPolicy: Never, containers: [{name: app}]}}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {restartPolicy: OnFailure, containers: [{name: app}]}}
    finds: []
