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
  finds: [no-deadline warning report]
- title: a deadline, another policy, or no runs
  objects:
    - {<<: *cron, metadata: {name: a}, spec: {<<: *spec, jobTemplate: {spec: {<<: *job, activeDeadlineSeconds: 60}}}}
    - {<<: *cron, metadata: {name: b}, spec: {<<: *spec, concurrencyPolicy: Replace}}
    - {<<: *cron, metadata: {name: c}, spec: {<<: *spec, suspend: true}}
  finds: []
