- title: a Job and a CronJob
  objects:
    - &job
      apiVersion: batch/v1
      kind: Job
      metadata: {name: once}
      spec: &spec {template: {spec: {restartPolicy: OnFailure, containers: [{name: app}]}}}
    - &cron {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: *spec}}}
  finds: [on-failure warning once, on-failure warning nightly]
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
