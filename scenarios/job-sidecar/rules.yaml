# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: never-ends
    severity: warning
    pitfall: never-completes
    mended-by: [native-sidecar, done-file]
    kinds: [Job, CronJob]
    vars:
      images:
        [cloud-sql-proxy, cloudsql-proxy, gce-proxy, alloydb-auth-proxy, envoy, proxyv2, pgbouncer, fluent-bit, fluentd]
    each: pod.spec.containers
    define:
      sidecars: >-
        pod.spec.containers.filter(c, c.name.matches('(^|-)(sidecar|proxy)$') || image(c).name in vars.images)
        .map(c, c.name)
      # A call to the sidecar's endpoint for that, a signal, or a script that watches for a file.
      is_told: >-
        pod.spec.containers.exists(c,
        commandLine(c).exists(word, word.matches(r'quitquitquit|/shutdown|\b(pkill|killall|kill)\b')))
        || commandLine(item).exists(word, word.matches(r'(test|\[) +(! +)?-[ef] |\btimeout\b'))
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

near-misses:
  - title: a database proxy beside a CronJob's work
    objects:
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {name: report}
        spec:
          jobTemplate:
            spec:
              template: &template
                spec: {containers: [&work {name: work}, &proxy {name: db, image: "example.com/cloud-sql-proxy:2"}]}
    finds: [never-ends warning report]
  - title: two workers
    objects:
      - &job
        apiVersion: batch/v1
        kind: Job
        metadata: {name: report}
        spec: {template: {spec: {containers: [*work, {name: more}]}}}
    finds: []
  - title: the only container is no sidecar
    objects: [{<<: *job, spec: {template: {spec: {containers: [*proxy]}}}}]
    finds: []
  - title: the work stops the proxy
    objects: [{<<: *job, spec: {template: {spec: {containers: [{name: work, args: [localhost/quitquitquit]}, *proxy]}}}}]
    finds: []
  - title: a Deployment is not meant to end
    objects: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: *template}}]
    finds: []
  - title: a native sidecar
    k8s: "1.29"
    objects:
      - &native
        <<: *job
        spec: {template: {spec: {initContainers: [{<<: *proxy, restartPolicy: Always}], containers: [*work]}}}
    finds: []
  - title: a native sidecar before its time
    k8s: "1.28"
    objects: [*native]
    finds: [too-early error report]
