# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: many-completions
    severity: note
    pitfall: work-repeated
    mended-by: leave-the-pods
    versions: "<1.23"
    kinds: [Job, CronJob]
    define:
      job: jobSpec(object)
    when: job.completions > 1
    at: "object.spec${{ object.kind == 'CronJob' ? '.jobTemplate.spec' : '' }}.completions"
    message: >-
      `${{ object.metadata.name }}` needs ${{ job.completions }} completions. If a finished pod is deleted before the
      last one ends, as with its node, this version forgets it and does its work again.
    fix: Leave the finished pods alone until the Job has ended, or upgrade to 1.25.

near-misses:
  - title: several completions
    k8s: "1.22"
    objects:
      - &job
        apiVersion: batch/v1
        kind: Job
        metadata: {name: once}
        spec: &spec {completions: 5, template: &template {spec: {containers: [{name: app}]}}}
      - {apiVersion: batch/v1, kind: CronJob, metadata: {name: nightly}, spec: {jobTemplate: {spec: *spec}}}
    finds: [many-completions note once, many-completions note nightly]
  - title: only one
    k8s: "1.22"
    objects: [{<<: *job, spec: {template: *template}}]
    finds: []
  - title: a cluster that remembers
    k8s: "1.25"
    objects: [*job]
    finds: []
