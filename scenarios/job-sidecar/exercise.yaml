# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The report is written, and its Job never completes
task: |
  The Job `report-last-night` has logged `report written`, and still stands at 0/1. So does every Job of the CronJob
  `report`.

  Change the CronJob so that its next Job completes. The container `work` must still reach `store` through `tunnel`.
  You can try a run with `kubectl create job NAME --from=cronjob/report`. The check does so, as `report-check`.
hints:
  - Look at the state of each container in `kubectl describe pod -l job-name=report-last-night`.
  - A pod succeeds only when all of its `containers` have exited. Who tells `tunnel` to?
  - "The kubelet stops an entry of `initContainers` with `restartPolicy: Always` when the work is done."
versions: ">=1.29"
watch:
  store: deployment/store
  report: cronjob/report
  job: job/report-check
  pods: pods -l job-name=report-check
  earlier: pods -l job-name=report-last-night
steps:
  - kubectl: apply -f ../../manifests/job-sidecar/exercise/app.yaml
  - eventually: rolledOut(store)
  - kubectl: create job report-last-night --from=cronjob/report
  - eventually: >-
      earlier.exists(p, running(p)
      && p.status.containerStatuses.exists(c, c.name == 'work' && c.state.?terminated.exitCode.orValue(-1) == 0))
within: 60s
solved:
  - expect: report != null
    say: The CronJob `report` exists.
  - expect: store != null && store.spec.replicas > 0
    say: The Deployment `store` asks for a pod.
  - kubectl: delete job report-check --ignore-not-found --cascade=foreground
    say: No Job of an earlier check is left.
  - kubectl: create job report-check --from=cronjob/report
    say: A Job can be made from the CronJob.
  - expect: >-
      (job.spec.template.spec.containers + job.spec.template.spec.?initContainers.orValue([]))
      .exists(c, c.name == 'tunnel')
    say: It still has `tunnel`.
  - eventually: work_is_done
    say: Its container `work` succeeds.
  - kubectl: logs job/report-check -c work
    until: result.stdout.contains('store-') && result.stdout.contains('report written')
    within: 15s
    say: It has reached `store`, and written the report.
  - eventually: complete
    within: 25s
    say: The Job completes.
solution:
  - kubectl: >-
      patch cronjob report --type=json -p
      '[{"op":"add","path":"/spec/jobTemplate/spec/template/spec/initContainers","value":[]},
      {"op":"move","from":"/spec/jobTemplate/spec/template/spec/containers/1",
      "path":"/spec/jobTemplate/spec/template/spec/initContainers/0"},
      {"op":"add","path":"/spec/jobTemplate/spec/template/spec/initContainers/0/restartPolicy","value":"Always"}]'
    say: >-
      `tunnel` never exits, and so kept the pod running. As an init container with `restartPolicy: Always` it starts
      first, and the kubelet stops it when `work` is done.
  - kubectl: delete job report-last-night --ignore-not-found
    say: A Job keeps the template that it was made with, so the old one would never complete.
