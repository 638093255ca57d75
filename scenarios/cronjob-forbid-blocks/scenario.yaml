# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Under Forbid, one Job that cannot start blocks every later run
tags: [jobs, slow]
level: intermediate
highlight: [concurrencyPolicy, activeDeadlineSeconds, startingDeadlineSeconds, image]
symptoms:
  - JobAlreadyActive
  - Not starting job because prior execution is running and concurrency policy is Forbid
keywords: >-
  scheduled task, backup or cron stopped firing, triggering, running; missed schedule; previous run stuck,
  hanging, never finished; no new jobs; nightly hourly daily periodic lastscheduletime last skipped anymore
  launch spawn suspend errimagepull pending overdue reports crontab concurrent overlapping quit weeks
about: |
  **What you see.** A CronJob has silently stopped running, days ago, and no Job has failed. One old Job
  is still active, with a pod that is stuck in ImagePullBackOff. Mending the CronJob's image does not
  bring the schedule back.

  **Why.** A pod that cannot pull its image, or that hangs, has not failed, so `backoffLimit` never
  applies. Its Job stays active for ever, and `concurrencyPolicy: Forbid` skips each scheduled run while
  one is.

  **What to do.** Set `activeDeadlineSeconds` in the Job template, so that a stuck run ends as a
  failure. `startingDeadlineSeconds` sounds like that, but only says how late a run may be created.
sources:
  - https://github.com/kubernetes/kubernetes/issues/58748
  - https://github.com/kubernetes/website/pull/44796

needs: {pod-security: baseline}
within: 3m
# The controller of 1.20 gives no sign of a run that it leaves out.
versions: ">=1.21"
watch:
  jobs: jobs
  events: events --field-selector involvedObject.kind=CronJob
define:
  later_run_started: jobs.exists(j, j.metadata.name != first)

x-steps:
  - &start
    kubectl: apply -f -
    stdin-file: ../../manifests/cronjob-forbid-blocks/forbid.yaml
    replace: {"*/5 * * * *": "* * * * *"}
    say: The image's tag does not exist. To spare us the wait, the CronJob runs every minute.
  - &first-run
    steps:
      - eventually: size(jobs) > 0
        say: The first run begins.
      - let: {first: "jobs[0].metadata.name"}
  - &skipped
    steps:
      - eventually: events.exists(e, e.reason == 'JobAlreadyActive')
        ask: Its pod can never start. What becomes of the next run?
        say: It is left out.
      - expect: "!later_run_started && jobs[0].status.active == 1"
        say: The first Job is still active, and will stay so.

cases:
  - name: later-runs-skipped
    title: The stuck Job stays active, and no other starts
    role: pitfall
    steps:
      - *start
      - *first-run
      - *skipped

  - name: active-deadline
    title: activeDeadlineSeconds ends the stuck run
    role: fix
    steps:
      - {<<: *start, stdin-file: ../../manifests/cronjob-forbid-blocks/active-deadline.yaml}
      - *first-run
      - eventually: later_run_started
        say: The first Job fails at its deadline, and the next run starts.

  - name: starting-deadline
    title: startingDeadlineSeconds does not
    role: caveat
    steps:
      - {<<: *start, stdin-file: ../../manifests/cronjob-forbid-blocks/starting-deadline.yaml}
      - *first-run
      - *skipped
