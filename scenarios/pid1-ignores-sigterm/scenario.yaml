# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A container's first process ignores TERM, so every deletion takes the whole grace period
tags: [workloads]
level: beginner
highlight: [command, shareProcessNamespace, terminationGracePeriodSeconds]
keywords: >-
  deleting or stopping a pod always takes 30 seconds, half a minute; slow shutdown, long Terminating; SIGTERM
  not received, SIGKILL, exit code 137; shell entrypoint, tini; terminationgraceperiodseconds 30s thirty dumb
  init bash sh npm nodejs python cmd dockerfile sleep infinity graceful forwarded caught lingers delay
  stopsignal sigint
about: |
  A program that stops at once in your terminal takes the full grace period to stop in a pod, and
  is then killed. Every rollout and every drain is that much slower.

  Most programs have no handler for TERM, and rely on the kernel to end them. The kernel does not
  do that to PID 1 of a process namespace, and a container's command is PID 1. The usual advice,
  to start the program with `exec`, gets the signal past a wrapping shell, but does not help a
  program that has no handler.

  Handle TERM, if only with a `trap` in the wrapper. Or see to it that the program is not PID 1:
  with `shareProcessNamespace: true`, the pod's pause process is.
sources: [https://github.com/kubernetes/kubernetes/issues/127188]
needs: {pod-security: baseline}
watch:
  pod: pod/app
define:
  took: stopped.at - deletion.started
  waited_out_the_grace_period: took.getSeconds() >= grace
  sleep_is_pid_1: processes.stdout.matches('(?m)^ *1 sleep')

x-delete: &delete-the-pod
  steps:
    - eventually: running(pod)
      within: 2m
      say: The pod runs.
    # Once sleep runs, a wrapper has had its turn, and any trap is set.
    - kubectl: exec app -- ps -o pid,args
      until: result.stdout.matches('(?m)^ *[0-9]+ sleep')
      as: processes
      say: These are the container's processes.
    - let: {grace: pod.spec.terminationGracePeriodSeconds}
    - kubectl: delete pod app --wait=false
      as: deletion
    - eventually: "!running(pod)"
      within: 3m
      as: stopped
      ask: The pod has ${{ grace }} seconds to stop. How many will it take?
      say: The container has stopped.
    - measure: {stopped after: took}

cases:
  - name: sleep-as-pid-1
    title: sleep, as the container's command, lasts until it is killed
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/pid1-ignores-sigterm/sleep.yaml
      - *delete-the-pod
      - expect: sleep_is_pid_1 && waited_out_the_grace_period
        say: sleep was PID 1, and lasted all ${{ grace }} seconds.

  - name: exec
    title: exec in a wrapper only makes sleep PID 1 again
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/pid1-ignores-sigterm/exec.yaml
      - *delete-the-pod
      - expect: sleep_is_pid_1 && waited_out_the_grace_period
        say: sleep was PID 1, and lasted all ${{ grace }} seconds.

  - name: trap
    title: A wrapper that traps TERM stops at once
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/pid1-ignores-sigterm/trap.yaml
        say: sleep goes to the background, because a shell runs no trap while a command is in the foreground.
      - *delete-the-pod
      - expect: "!waited_out_the_grace_period"
        say: It needed only a little of its ${{ grace }} seconds.

  - name: share-process-namespace
    title: When it is not PID 1, the same sleep stops at once
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/pid1-ignores-sigterm/shared-namespace.yaml
      - *delete-the-pod
      - expect: "!sleep_is_pid_1 && !waited_out_the_grace_period"
        say: sleep was not PID 1, and TERM ended it.
