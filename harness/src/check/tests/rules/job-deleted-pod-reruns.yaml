- title: several completions
  k8s: "1.22"
  objects:
    - &job
      apiVersion: batch/v1
      kind: Job
      metadata: {name: once}
      spec: &spec {completions: 5, template: &template {spec: {containers: [{name: app}]}}}
    - {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: *spec}}}
  finds: [many-completions warning once, many-completions warning nightly]
- title: only one
  k8s: "1.22"
  objects: [{<<: *job, spec: {template: *template}}]
  finds: []
- title: a cluster that remembers
  k8s: "1.25"
  objects: [*job]
  finds: []
