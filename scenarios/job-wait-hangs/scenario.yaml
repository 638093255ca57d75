# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: kubectl wait sits out its whole timeout after the Job has failed
tags: [jobs]
level: beginner
highlight: [backoffLimit, command]
symptoms:
  - timed out waiting for the condition on jobs/
keywords: >-
  CI step or script keeps blocking, waiting for minutes although the migration job crashed or failed straight
  away; does not return, exit or fail fast; jenkins gitlab github actions bash stuck forever
  backofflimitexceeded errored detect abort early immediately outcome result success wasted runner cli
about: |
  **What you see.** A pipeline runs `kubectl wait --for=condition=complete` on a Job. The Job fails
  within seconds, and the pipeline hangs for the half hour of its timeout. The error then speaks of
  time, not of a failure.

  **Why.** `kubectl wait` knows nothing of Jobs. It waits for one condition to become true, and a failed
  Job gets another, `Failed`.

  **What to do.** Poll the Job until it has either condition, and then look at which. Giving `--for`
  twice does not mean "either".
sources:
  - https://github.com/kubernetes/kubectl/issues/1629
  - https://github.com/cilium/cilium-cli/pull/451

needs: {pod-security: baseline}
within: 3m
watch:
  job: job/migrate
define:
  timed_out: waited.stderr.contains('timed out waiting')

setup:
  - kubectl: apply -f ../../manifests/job-wait-hangs/job.yaml
  - eventually: condition(job, 'Failed')
    say: The Job has failed for good.

cases:
  - name: waits-for-complete
    title: The wait ends only with its timeout
    role: pitfall
    steps:
      - kubectl: wait job/migrate --for=condition=Complete --timeout=3s
        may-fail: true
        as: waited
        ask: The Job can never complete. Does kubectl notice?
      - &times-out
        expect: timed_out
        say: No. It waits for as long as it is allowed to.

  - name: poll-for-either
    title: A poll for either condition ends at once
    role: fix
    steps:
      - kubectl: get job migrate -o 'jsonpath={.status.conditions[?(@.status=="True")].type}'
        until: result.stdout.matches('Complete|Failed')
        as: waited
      - expect: "!timed_out && waited.stdout.contains('Failed')"
        say: It ends, and tells that the Job has failed.

  - name: two-conditions
    title: Two --for flags do not wait for either
    role: caveat
    steps:
      - kubectl: wait job/migrate --for=condition=Failed --for=condition=Complete --timeout=3s
        may-fail: true
        as: waited
      - *times-out
