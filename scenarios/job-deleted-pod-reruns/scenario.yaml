# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: On older clusters, deleting a running Job's finished pods makes it do their work again
tags: [jobs, upgrade]
level: advanced
highlight: [completions, parallelism]
keywords: >-
  job runs again, re-executes, duplicates work after completed pods were removed, garbage collected or their
  node was deleted; completions count reset, decreases; parallelism indexed batch repeated reprocessed redone
  recreated respawned progress backwards lost counter autoscaler spot preemptible pruned tracking gc cleanup
  scaledown
about: |
  **What you see.** A Job with many completions never gets to its end, or processes items twice. Its
  count of succeeded pods goes down. A clean-up script, the garbage collector or a node that was scaled
  away has removed its completed pods.

  **Why.** The controller used to count the pods that exist, so a deleted one had never run. It now
  records each in the Job's status before it lets the pod go. That is on in early patches of 1.23, off
  in 1.24, and on for good from 1.25.

  **What to do.** On such a cluster, leave the finished pods alone until the Job has ended.
sources:
  - https://github.com/kubernetes/kubernetes/pull/110948
  - https://kubernetes.io/blog/2022/12/29/scalable-job-tracking-ga/

needs: {pod-security: baseline}
within: 3m
watch:
  job: job/batch
  pods: pods -l job-name=batch
define:
  at_work: pods.filter(p, running(p))
  did_it_again: pods.exists(p, !(p.metadata.name in [first, second]))

x-steps:
  - &delete-the-first
    kubectl: delete pod ${{ first }}
    say: A clean-up deletes the finished pod.
  - &finish
    steps:
      - kubectl: exec ${{ second }} -- touch /tmp/done
        # The container may end before this command does.
        may-fail: true
        ask: The second pod finishes too. Is the Job complete?
      - eventually: condition(job, 'Complete') || did_it_again

setup:
  - kubectl: apply -f ../../manifests/job-deleted-pod-reruns/job.yaml
    say: The Job needs two completions, one after the other.
  - eventually: size(at_work) == 1
  - let: {first: "at_work[0].metadata.name"}
  - kubectl: exec ${{ first }} -- touch /tmp/done
    may-fail: true
  - eventually: job.status.succeeded == 1 && size(at_work) == 1 && at_work[0].metadata.name != first
    say: The first pod has succeeded, and the second is at work.
  - let: {second: "at_work[0].metadata.name"}

cases:
  - name: work-repeated
    title: The Job forgets the deleted pod, and starts a third
    role: pitfall
    versions: "<1.23"
    steps:
      - *delete-the-first
      - *finish
      - expect: did_it_again
        say: No. A third pod does the first one's work again.

  - name: by-version
    title: The deleted pod is remembered from 1.25
    steps:
      - *delete-the-first
      - *finish
      - record: {work is repeated: did_it_again}
      # Patches of 1.23 differ, so either answer is right there.
      - expect: version.minor == 23 || did_it_again == (version.minor < 25)
        say: From 1.25 the Job completes with two pods.

  - name: leave-the-pods
    title: With its pods left alone, the Job completes on every version
    role: fix
    steps:
      - *finish
      - expect: "!did_it_again && job.status.succeeded == 2"
        say: It is, with two pods.
