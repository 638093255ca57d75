# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: With restartPolicy OnFailure, a failed Job takes its logs with it
tags: [jobs]
level: beginner
highlight: [restartPolicy, backoffLimit]
symptoms:
  - Job has reached the specified backoff limit
  - No resources found
keywords: >-
  batch task failed overnight, no pod left, cannot debug or read the output; pods deleted automatically after
  retries; pod not found; backofflimit vanished gone missing successfuldelete failedjobshistorylimit
  ttlsecondsafterfinished inspect investigate troubleshoot postmortem traceback stacktrace stdout retain
  preserve evidence notfound crashed helm hook
about: |
  **What you see.** A Job or a CronJob has failed in the night with `BackoffLimitExceeded`. You look for
  its pod to read the logs, and the pod has disappeared.

  **Why.** Under `OnFailure` the kubelet restarts the container inside one pod, and would go on for
  ever. The only way for the Job controller to end that is to delete the pod, and a container's log is
  deleted with its pod.

  **What to do.** Use `restartPolicy: Never`. Each try is then a pod of its own, and the failed pods are
  kept for as long as the Job is.
sources:
  - https://github.com/kubernetes/kubernetes/issues/74848
  - https://github.com/openebs-archive/node-disk-manager/issues/694

needs: {pod-security: baseline}
within: 3m
watch:
  job: job/report
  pods: pods -l job-name=report
define:
  cause_is_known: logs.stdout.contains('cannot reach the database')

x-steps:
  - &fails
    eventually: condition(job, 'Failed')
    say: The Job has used up its retries.
  - &read
    kubectl: logs --selector job-name=report
    as: logs
    ask: Why did it fail?

cases:
  - name: pod-deleted
    title: No pod is left to read
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/job-logs-lost/on-failure.yaml
        as: applied
      - eventually: size(pods) == 1
        since: applied
      - *fails
      - eventually: size(pods) == 0
        say: The controller deletes its pod.
      - *read
      - expect: "!cause_is_known"
        say: Nobody can tell any more.

  - name: restart-never
    title: With Never, the failed pods stay
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/job-logs-lost/never.yaml
      - *fails
      - *read
      - expect: cause_is_known
        say: The log says why.
