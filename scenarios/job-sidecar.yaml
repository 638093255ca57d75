# yaml-language-server: $schema=../docs/scenario.schema.json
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
      - kubectl: apply -f ../manifests/job-sidecar/plain.yaml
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
          create -f ../manifests/job-sidecar/native.yaml --dry-run=server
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
      - kubectl: apply -f ../manifests/job-sidecar/native.yaml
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
      - kubectl: apply -f ../manifests/job-sidecar/native.yaml --validate=false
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
      - kubectl: apply -f ../manifests/job-sidecar/done-file.yaml
        say: The work leaves a file when it exits, and the sidecar runs until it sees one.
      - eventually: complete
        within: 2m
        say: The Job completes.
      - expect: work_is_done
        say: And the work was done.

exercise:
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
    - kubectl: apply -f ../manifests/job-sidecar/exercise/app.yaml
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

detect:
  - name: never-ends
    severity: warning
    pitfall: never-completes
    mended-by: [native-sidecar, done-file]
    kinds: [Job, CronJob]
    each: pod.spec.containers
    define:
      sidecars: >-
        pod.spec.containers.filter(c, c.name.matches('(^|-)(sidecar|proxy)$') || c.?image.orValue('').matches(
        '(^|/)(cloud-?sql-proxy|gce-proxy|alloydb-auth-proxy|envoy|proxyv2|pgbouncer|fluent-bit|fluentd)([:@]|$)'))
        .map(c, c.name)
      # A call to the sidecar's endpoint for that, a signal, or a script that watches for a file.
      is_told: >-
        pod.spec.containers.exists(c, (c.command + c.args).exists(word,
        string(word).matches(r'quitquitquit|/shutdown|\b(pkill|killall|kill)\b')))
        || (item.command + item.args).exists(word, string(word).matches(r'(test|\[) +(! +)?-[ef] |\btimeout\b'))
      job: "object.kind == 'CronJob' ? written.?spec.?jobTemplate : optional.of(written)"
    when: item.name in sidecars && size(sidecars) < size(pod.spec.containers) && !is_told
    message: >-
      Unless something tells `${{ item.name }}` to exit, it runs on after the work is done, and
      ${{ object.kind == 'Job' ? 'the Job' : 'each Job of' }} `${{ object.metadata.name }}` never completes.
    fix: >-
      ${{ version.minor >= 29 ? 'Move it to `initContainers`, with `restartPolicy: Always`.'
      : 'Let the work leave a file in a shared volume, and the sidecar exit when it sees it.' }}
    patch:
      pod.spec.initContainers[${{ size(pod.spec.initContainers) }}]: >-
        ${{ job.?spec.?template.?spec.?containers[?index].orValue(item.transformMap(k, v, k != 'isInit', v)) }}
      pod.spec.initContainers[${{ size(pod.spec.initContainers) }}].restartPolicy: Always
      pod.spec.containers[${{ index }}]: null
    proof:
      versions: ">=1.29"
      vars: {sidecar: item.name}
      watch: {run: job/run, pods: pods}
      define:
        containers: >-
          podSpec.containers.map(c, c.name == sidecar ? c : {'name': c.name, 'image': c.image, 'command': ['/bin/true']})
        work_is_done: >-
          pods[0].status.containerStatuses.all(c, c.name == sidecar || c.state.?terminated.exitCode.orValue(-1) == 0)
      setup:
        # One run, in which every container but the sidecar ends at once.
        - kubectl: create -f -
          stdin:
            apiVersion: batch/v1
            kind: Job
            metadata: {name: run}
            spec:
              template:
                spec: "${{ podSpec.transformMap(k, v, k == 'containers' ? containers : v) }}"
      pitfall:
        - eventually: work_is_done && running(pods[0])
          say: The work has exited 0, and ${{ sidecar }} runs on.
        - expect: pods[0].status.phase == 'Running' && !condition(run, 'Complete') && run.status.active == 1
          say: The pod still counts as active, so the Job is not complete.
      fix:
        - eventually: condition(run, 'Complete') && work_is_done
          say: The kubelet stops ${{ sidecar }}, and the Job completes.

  - name: too-early
    severity: error
    pitfall: native-sidecar-too-early
    mended-by: done-file
    versions: "<1.29"
    when: container.isInit && container.restartPolicy == 'Always'
    at: container.restartPolicy
    message: >-
      Before 1.29, the `restartPolicy` of `${{ container.name }}` is refused or dropped. Without it, this is an init
      container that never ends, and the other containers never start.
    fix: Move it to `containers`. In a Job, let it exit when the work leaves a file in a shared volume.
