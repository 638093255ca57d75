# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Without a readiness probe, a release that crashes replaces every good pod
tags: [workloads, rollout, probes]
level: beginner
highlight: [command, readinessProbe]
symptoms:
  - successfully rolled out
  - Back-off restarting failed container
keywords: >-
  bad, broken or misconfigured version went live; deployment marked ready, available or successful, though the
  app crashes, falls over or exits right after starting; outage; pipeline ci passed atomic healthy terminated
  killed downtime production panic exception faulty buggy shipped immediately briefly maxunavailable halt
  argocd anyway crashloop
about: |
  **What you see.** The deploy is green: `kubectl rollout status` or `helm --wait` reports success.
  Seconds later all the new pods are in CrashLoopBackOff, the old ones are gone, and the service is
  down.

  **Why.** A container without a readiness probe counts as ready the moment that its process exists. The
  rolling update takes that for health, and stops the next old pod. A program that dies a few seconds
  into its start outlives the whole rollout.

  **What to do.** Add a readiness probe that passes only once the program serves. For one that crashes
  after that, `minReadySeconds` makes the rollout watch each pod for longer.
sources:
  - https://codewisdom.io/blog/cloud-computing-and-infrastructure-aws-eks-deployment/
  - https://oneuptime.com/blog/post/2026-02-09-min-ready-seconds-prevent-premature-rollout/view

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
  warnings: events --field-selector type=Warning
define:
  new_pods: pods.filter(p, p.metadata.name != old)
  old_pod_serves: pods.exists(p, p.metadata.name == old && ready(p))

x-steps:
  - &crash
    steps:
      - eventually: new_pods.exists(p, running(p))
      - kubectl: exec ${{ new_pods[0].metadata.name }} -- touch /state/gave-up
        # The container may end before this command does.
        may-fail: true
        say: The new release gives up on its database, and exits.
      - eventually: warnings.exists(e, e.reason == 'BackOff')
        say: It crashes each time that it is started.

setup:
  - kubectl: apply -f ../../manifests/crashing-rollout-succeeds/good.yaml
  - eventually: rolledOut(web) && size(pods) == 1
    say: The good release serves.
  - let: {old: "pods[0].metadata.name"}

cases:
  - name: reported-as-success
    title: The rollout completes, and then nothing serves
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/crashing-rollout-succeeds/broken.yaml
      - kubectl: rollout status deployment/web
        ask: The new release will never serve a request. Does the rollout complete?
        say: It does.
      - *crash
      - expect: "!old_pod_serves"
        say: The good pod has been stopped already.

  - name: readiness-probe
    title: With a readiness probe, the good pod stays
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/crashing-rollout-succeeds/broken-with-probe.yaml
      - *crash
      - expect: old_pod_serves && !rolledOut(web)
        say: The rollout waits, and the good pod serves on.
