# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A Job can be neither changed nor run again by applying it
tags: [jobs, apply]
level: beginner
highlight: [command, ttlSecondsAfterFinished]
symptoms:
  - "spec.template: Invalid value"
  - field is immutable
keywords: >-
  The Job is invalid, PodTemplateSpec; cannot patch, update or redeploy a job with a new image; migration does
  not run a second time; reapply retrigger resubmit argocd sync flux hook terraform flyway liquibase alembic
  seed unchanged batch controller uid objectmeta already exists bumped modify recreate
about: |
  **What you see.** The migration Job worked on the first deploy. On the second, with a new image tag,
  apply or `helm upgrade` fails with a page of Go structures. If nothing in the Job has changed, there
  is no error, and it does not rerun.

  **Why.** A Job is the record of one run. Its pod template cannot be updated, and a finished Job stays
  until someone deletes it.

  **What to do.** Give each release's Job a name of its own, or use `kubectl replace --force`. From
  1.21, `ttlSecondsAfterFinished` deletes a finished Job, and its logs with it.
sources:
  - https://github.com/kubernetes/kubernetes/issues/89657
  - https://github.com/kubernetes/kubernetes/issues/48388

needs: {pod-security: baseline}
within: 3m
watch:
  jobs: jobs
define:
  ran_again: jobs.exists(j, j.metadata.uid != first && condition(j, 'Complete'))

x-steps:
  - &first-run
    steps:
      - kubectl: apply -f ../manifests/job-template-immutable/first.yaml
      - eventually: condition(jobs[0], 'Complete')
        say: The first release's migration has run.
      - let: {first: "jobs[0].metadata.uid"}
  - &second-run
    eventually: ran_again
    say: The second migration has run.

cases:
  - name: cannot-run-again
    title: The same Job is left alone, and a changed one is refused
    role: pitfall
    steps:
      - *first-run
      - kubectl: apply -f ../manifests/job-template-immutable/first.yaml
        say: Applied again, the finished Job stays finished.
      - kubectl: apply -f ../manifests/job-template-immutable/second.yaml
        fails: (?s)spec.template.*field is immutable
        ask: The next release has another command. Does its Job run?
      - expect: "!ran_again && size(jobs) == 1 && jobs[0].metadata.uid == first"
        say: No. The Job is as it was.

  - name: name-for-each-release
    title: A Job with a new name runs
    role: fix
    steps:
      - *first-run
      - kubectl: apply -f ../manifests/job-template-immutable/second-renamed.yaml
      - *second-run

  - name: replace-by-force
    title: replace --force deletes the Job and creates it
    role: fix
    steps:
      - *first-run
      - kubectl: replace --force -f ../manifests/job-template-immutable/second.yaml
      - *second-run

  - name: server-support
    title: The API server keeps ttlSecondsAfterFinished from 1.21
    steps:
      - kubectl: create -f ../manifests/job-template-immutable/first-with-ttl.yaml --dry-run=server -o jsonpath={.spec.ttlSecondsAfterFinished}
        as: tried
      - record: {time to live: "tried.stdout == '' ? 'dropped' : 'kept'"}
      - expect: (tried.stdout == '0') == (version.minor >= 21)
        say: Before 1.21 the field is dropped without a word.

  - name: time-to-live
    title: A Job that deletes itself is out of the next one's way
    role: fix
    versions: ">=1.21"
    steps:
      - kubectl: create -f ../manifests/job-template-immutable/first-with-ttl.yaml -o jsonpath={.metadata.uid}
        as: created
      - let: {first: created.stdout}
      - eventually: jobs.exists(j, condition(j, 'Complete'))
        since: created
      - eventually: size(jobs) == 0
        say: The first Job has run, and is gone.
      - kubectl: apply -f ../manifests/job-template-immutable/second.yaml
      - *second-run

detect:
  - name: changed
    severity: error
    # It may have deleted itself by now. Of a suspended Job, some fields can be changed.
    note-when: has(oldObject.spec.ttlSecondsAfterFinished) || oldObject.spec.?suspend.orValue(false)
    pitfall: cannot-run-again
    mended-by: [name-for-each-release, replace-by-force, time-to-live]
    kinds: Job
    define:
      # Helm, Argo CD or Flux is told to delete it and create it again.
      recreated: &recreated >-
        object.metadata.annotations.exists(k, v, k in ['helm.sh/hook', 'argocd.argoproj.io/hook']
        || (k == 'argocd.argoproj.io/sync-options' && v.contains('Force=true'))
        || (k == 'kustomize.toolkit.fluxcd.io/force' && v in ['enabled', 'Enabled']))
    when: >-
      object.metadata.name != '' && !recreated && oldObject.spec.?ttlSecondsAfterFinished.orValue(3600) >= 3600
      && pod != oldObject.pod && written.spec.template != oldWritten.spec.template
    at: object.spec.template
    message: >-
      The pod template of the Job `${{ object.metadata.name }}` changes, and its name does not. The API server refuses
      the update for as long as the old Job exists, finished or not.
    fix: Give the Job a new name, or send it with `kubectl replace --force`.
    patch:
      object.metadata.name: ${{ object.metadata.name.find('^.{0,60}[a-z0-9]') }}-2
    proof:
      # The stand-ins have neither the images nor the commands, which are what mostly changes. This takes their place.
      change:
        pod.spec.containers[0].command: [echo, first-release]
        object.spec.suspend: null
      watch: {pods: pods}
      setup:
        - kubectl: apply -f ${{ old }}
      pitfall:
        - kubectl: apply -f -
          stdin-file: ${{ manifest }}
          replace: {first-release: second-release}
          fails: (?s)spec.template.*field is immutable
          say: The API server refuses the Job with a changed template.
      fix:
        - kubectl: apply -f -
          stdin-file: ${{ manifest }}
          replace: {first-release: second-release}
        - eventually: >-
            pods.exists(p, 'second-release' in p.spec.containers[0].command
            && p.status.phase in ['Running', 'Succeeded'])
          say: Under a new name it is accepted, and runs.

  - name: fixed-name
    severity: warning
    # A name with a number in it may well change with each release.
    note-when: size(versioned) == 0 || object.metadata.name.matches('[0-9]')
    pitfall: cannot-run-again
    mended-by: replace-by-force
    kinds: Job
    define:
      recreated: *recreated
      versioned: >-
        ['helm.sh/chart', 'chart', 'app.kubernetes.io/version']
        .filter(k, string(pod.metadata.labels[?k].orValue('')).matches(r'[0-9]\.[0-9]'))
    when: >-
      object.metadata.name != '' && !has(object.spec.ttlSecondsAfterFinished) && !recreated
      && !has(object.metadata.ownerReferences)
    at: object.metadata.name
    message: >-
      The Job `${{ object.metadata.name }}` stays when it has finished, and does not run again. If a later release keeps
      its name and changes its pod
      template${{ size(versioned) > 0 ? ', as the label `' + versioned[0] + '` will' : '' }}, that update is refused.
    fix: Set `ttlSecondsAfterFinished`, give each release's Job a name of its own, or make it a Helm hook.
    patch: {object.spec.ttlSecondsAfterFinished: 600}
