# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A rollout that passes its deadline is not rolled back
tags: [workloads, rollout]
level: beginner
highlight: [progressDeadlineSeconds, command, tcpSocket]
symptoms:
  - exceeded its progress deadline
  - ProgressDeadlineExceeded
  - has timed out progressing
keywords: >-
  failed deployment does not revert, roll back or go back to the last working version by itself; stays broken;
  auto atomic helm argocd degraded imagepullbackoff errimagepull crashloopbackoff replicaset stalled halfway
  revision restore recover heal fallback manually unfinished bad minimumreplicasunavailable
about: |
  **What you see.** A deploy fails, and you expect Kubernetes to revert to the previous version. Days
  later the Deployment is still stuck half-way, with a broken pod beside the old ones, and whatever
  scales it up makes more of them.

  **Why.** `progressDeadlineSeconds` only sets a condition. The Deployment's template is still the
  failed one, and the controller keeps trying it. There is no automatic rollback.

  **What to do.** Have the pipeline run `kubectl rollout undo` when `kubectl rollout status` fails. Then
  mend the manifest too, or the next apply brings the broken release back.
sources:
  - https://github.com/kubernetes/kubernetes/issues/23211
  - https://github.com/kubernetes/website/pull/55402

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  wants_the_broken_release: web.spec.template.spec.containers[0].command[2].contains('9090')

setup:
  - kubectl: apply -f ../../manifests/no-automatic-rollback/good.yaml
  - eventually: rolledOut(web)
  - kubectl: apply -f ../../manifests/no-automatic-rollback/broken.yaml
    say: The new release listens on the wrong port, and has five seconds to make progress.
  - kubectl: rollout status deployment/web
    fails: exceeded its progress deadline
    say: The rollout fails.

cases:
  - name: stays-broken
    title: The failed release stays in the template, and its pod stays too
    role: pitfall
    steps:
      - kubectl: get deployment web -o jsonpath={.status.conditions}
      - consistently: wants_the_broken_release
        for: 3s
        ask: Kubernetes knows that the rollout has failed. What does it do about it?
        say: Nothing, beyond saying so.
      - expect: wants_the_broken_release && size(pods) == 2
        say: The broken pod stays beside the old one.

  - name: undo
    title: rollout undo brings the good release back
    role: fix
    steps:
      - kubectl: rollout undo deployment/web
      - eventually: "!wants_the_broken_release && rolledOut(web) && size(pods) == 1"
        say: The template is the good one again, and the broken pod is gone.
