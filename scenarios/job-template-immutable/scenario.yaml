# yaml-language-server: $schema=../../docs/scenario.schema.json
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
      - kubectl: apply -f ../../manifests/job-template-immutable/first.yaml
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
      - kubectl: apply -f ../../manifests/job-template-immutable/first.yaml
        say: Applied again, the finished Job stays finished.
      - kubectl: apply -f ../../manifests/job-template-immutable/second.yaml
        fails: (?s)spec.template.*field is immutable
        ask: The next release has another command. Does its Job run?
      - expect: "!ran_again && size(jobs) == 1 && jobs[0].metadata.uid == first"
        say: No. The Job is as it was.

  - name: name-for-each-release
    title: A Job with a new name runs
    role: fix
    steps:
      - *first-run
      - kubectl: apply -f ../../manifests/job-template-immutable/second-renamed.yaml
      - *second-run

  - name: replace-by-force
    title: replace --force deletes the Job and creates it
    role: fix
    steps:
      - *first-run
      - kubectl: replace --force -f ../../manifests/job-template-immutable/second.yaml
      - *second-run

  - name: server-support
    title: The API server keeps ttlSecondsAfterFinished from 1.21
    steps:
      - kubectl: create -f ../../manifests/job-template-immutable/first-with-ttl.yaml --dry-run=server -o jsonpath={.spec.ttlSecondsAfterFinished}
        as: tried
      - record: {time to live: "tried.stdout == '' ? 'dropped' : 'kept'"}
      - expect: (tried.stdout == '0') == (version.minor >= 21)
        say: Before 1.21 the field is dropped without a word.

  - name: time-to-live
    title: A Job that deletes itself is out of the next one's way
    role: fix
    versions: ">=1.21"
    steps:
      - kubectl: create -f ../../manifests/job-template-immutable/first-with-ttl.yaml -o jsonpath={.metadata.uid}
        as: created
      - let: {first: created.stdout}
      - eventually: jobs.exists(j, condition(j, 'Complete'))
        since: created
      - eventually: size(jobs) == 0
        say: The first Job has run, and is gone.
      - kubectl: apply -f ../../manifests/job-template-immutable/second.yaml
      - *second-run
