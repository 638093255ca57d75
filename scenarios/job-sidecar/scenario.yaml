# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A Job with a sidecar never completes
tags: [jobs]
level: intermediate
highlight: [containers, initContainers]
keywords: >-
  job or cronjob never finishes, keeps running, NotReady 1/2; istio-proxy, Envoy, Linkerd, Cloud SQL proxy or
  Vault agent stays alive after the main container exited; quitquitquit cloudsql mesh injection injected
  fluentbit fluentd filebeat daprd otel collector hangs stuck forever completions terminate shutdown active
  helm hook migration argo airflow
about: |
  The Job's work is done and its container has exited 0, but the Job stays at 0/1 for good. Beside
  the work runs a proxy or a log shipper, and a pod succeeds only when all of its containers have
  exited. Nothing tells the sidecar to.

  From 1.29, list the sidecar under `initContainers` with `restartPolicy: Always`. The kubelet
  starts it first, and stops it when the other containers are done. An older cluster refuses that
  field or drops it. What is left then is an ordinary init container that never ends, so the work
  does not even start.

  On any version, the work can leave a file in a shared volume, for which the sidecar watches.
sources: [https://github.com/kubernetes/kubernetes/issues/25908]
needs: {pod-security: baseline}
watch:
  job: job/report
  pods: pods -l job-name=report
define:
  complete: condition(job, 'Complete')
  work_is_done: pods[0].status.containerStatuses.exists(c, c.name == 'work' && c.state.?terminated.exitCode.orValue(-1) == 0)

cases:
  - name: never-completes
    title: The work exits, and the sidecar keeps the Job open
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/job-sidecar/plain.yaml
      - eventually: work_is_done && running(pods[0])
        within: 2m
        say: The work has exited 0, and the sidecar runs on.
      - consistently: "!complete"
        for: 5s
        ask: The work has exited 0. Does the Job complete?
        say: The Job does not complete.
      - expect: job.status.active == 1 && running(pods[0])
        say: Its pod still counts as active.

  - name: server-support
    title: The API server keeps a sidecar's restartPolicy from 1.29
    steps:
      - kubectl: >-
          create -f ../../manifests/job-sidecar/native.yaml --dry-run=server
          -o jsonpath={.spec.template.spec.initContainers[0].restartPolicy}
        may-fail: true
        as: tried
      - record:
          restartPolicy of an init container: "tried.code != 0 ? 'refused' : tried.stdout == '' ? 'dropped' : 'kept'"
      - expect: tried.code == 0 || tried.stderr.contains('unknown field')
        say: If it is refused, then as an unknown field.
      - expect: (tried.stdout == 'Always') == (version.minor >= 29)
        say: The field is kept from 1.29.

  - name: native-sidecar
    title: A native sidecar is stopped when the work is done
    role: fix
    versions: ">=1.29"
    steps:
      - kubectl: apply -f ../../manifests/job-sidecar/native.yaml
        say: The same sidecar, as an init container with restartPolicy Always.
      - eventually: complete
        within: 2m
        say: The Job completes.
      - expect: work_is_done
        say: And the work was done.

  - name: native-sidecar-too-early
    title: Before 1.29 the same manifest never starts the work
    role: caveat
    versions: "<1.29"
    steps:
      - kubectl: apply -f ../../manifests/job-sidecar/native.yaml --validate=false
        say: Without validation, the unknown field is dropped.
      - expect: "!('restartPolicy' in job.spec.template.spec.initContainers[0])"
        say: What is left is an ordinary init container.
      - eventually: has(pods[0].status.initContainerStatuses[0].state.running)
        within: 2m
        say: The sidecar starts.
      - consistently: pods[0].status.phase == 'Pending'
        for: 5s
        say: The pod waits for it to finish.
      - expect: "!complete && !work_is_done"
        say: The work has not run.

  - name: done-file
    title: A file in a shared volume ends the sidecar on every version
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/job-sidecar/done-file.yaml
        say: The work leaves a file when it exits, and the sidecar runs until it sees one.
      - eventually: complete
        within: 2m
        say: The Job completes.
      - expect: work_is_done
        say: And the work was done.
