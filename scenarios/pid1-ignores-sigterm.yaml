# yaml-language-server: $schema=../docs/scenario.schema.json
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
      - kubectl: apply -f ../manifests/pid1-ignores-sigterm/sleep.yaml
      - *delete-the-pod
      - expect: sleep_is_pid_1 && waited_out_the_grace_period
        say: sleep was PID 1, and lasted all ${{ grace }} seconds.

  - name: exec
    title: exec in a wrapper only makes sleep PID 1 again
    role: caveat
    steps:
      - kubectl: apply -f ../manifests/pid1-ignores-sigterm/exec.yaml
      - *delete-the-pod
      - expect: sleep_is_pid_1 && waited_out_the_grace_period
        say: sleep was PID 1, and lasted all ${{ grace }} seconds.

  - name: trap
    title: A wrapper that traps TERM stops at once
    role: fix
    steps:
      - kubectl: apply -f ../manifests/pid1-ignores-sigterm/trap.yaml
        say: sleep goes to the background, because a shell runs no trap while a command is in the foreground.
      - *delete-the-pod
      - expect: "!waited_out_the_grace_period"
        say: It needed only a little of its ${{ grace }} seconds.

  - name: share-process-namespace
    title: When it is not PID 1, the same sleep stops at once
    role: fix
    steps:
      - kubectl: apply -f ../manifests/pid1-ignores-sigterm/shared-namespace.yaml
      - *delete-the-pod
      - expect: "!sleep_is_pid_1 && !waited_out_the_grace_period"
        say: sleep was not PID 1, and TERM ended it.

exercise:
  title: Every pod takes a full minute to go away
  task: |
    Deleting a pod of `site` takes a minute, though its server has nothing to finish and stops at once on a
    laptop. Make a deleted pod stop within 20 seconds. It must still serve on port 8080, and its
    `terminationGracePeriodSeconds` must not get shorter.

    The check deletes a pod.
  hints:
    - The kubelet sends TERM, and KILL when the grace period is over. Which process gets them? Run `ps` in the pod.
    - The server has no handler for TERM. The kernel ends such a process, unless it is PID 1.
    - Start the server from a shell that has a `trap`, or let the pod share one process namespace.
  watch:
    site: deployment/site
    pods: pods -l app=site
  define:
    staying: pods.filter(p, !terminating(p))
    settled: rolledOut(site) && size(staying) == site.spec.replicas && staying.all(p, ready(p))
  steps:
    - kubectl: apply -f ../manifests/pid1-ignores-sigterm/exercise/site.yaml
    - eventually: settled
      within: 3m
    - kubectl: delete pod ${{ pods[0].metadata.name }} --wait=false
    - consistently: pods.exists(p, terminating(p) && running(p))
      for: 5s
  within: 2m
  solved:
    - expect: site != null && site.spec.replicas > 0
      say: The Deployment `site` asks for a pod.
    - expect: site.spec.template.spec.terminationGracePeriodSeconds >= 60
      say: Its grace period is no shorter.
    - eventually: settled
      say: Every replica is up to date and ready.
    - let: {chosen: "staying[0].metadata.name"}
    - kubectl: exec ${{ chosen }} -- timeout 5 wget -q -O - http://127.0.0.1:8080/hostname
      may-fail: true
      until: result.code == 0
      within: 20s
      say: The server answers on port 8080.
    - kubectl: delete pod ${{ chosen }} --wait=false
      say: A pod is deleted.
    - eventually: "!pods.exists(p, p.metadata.name == chosen && running(p))"
      within: 20s
      say: It stops within 20 seconds.
  solution:
    - kubectl: patch deployment site -p '{"spec":{"template":{"spec":{"shareProcessNamespace":true}}}}'
      say: >-
        The server was PID 1, for which the kernel drops a TERM that has no handler. In a shared process
        namespace the pod's pause process is PID 1, and TERM ends the server.

detect:
  - name: no-handler
    severity: warning
    pitfall: sleep-as-pid-1
    mended-by: [trap, share-process-namespace]
    kinds: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController]
    define:
      line: (container.command + container.args).map(word, string(word)).join(' ').trim()
      idles: line.matches(r'^(\S*/)?(sleep|tail -[fF]) ')
      # A script that ends in such a program, or in a loop without end.
      script_idles: >-
        line.matches(r'^(\S*/)?(ba|a|da)?sh( -[a-z]+)* -[a-z]*c[a-z]*\s') && !line.matches(r'\btrap\b')
        && (line.matches(r'\b(sleep (inf|infinity|[0-9]{4,}|[0-9]+[hd])|tail -f /dev/null);?$')
        || line.matches(r'(?s)\bwhile (true|:)\s*[;\n].*\bdone;?$') && !line.matches(r'\b(exec|break|source)\b'))
    when: >-
      size(container.command) > 0 && !container.isInit && (idles || script_idles)
      && pod.spec.restartPolicy == 'Always' && pod.spec.terminationGracePeriodSeconds >= 10
      && !pod.spec.?shareProcessNamespace.orValue(false) && !pod.spec.?hostPID.orValue(false)
      && !has(container.lifecycle.preStop)
    at: container.command
    message: >-
      The first process of `${{ container.name }}` has no handler for TERM. Whenever a pod is deleted, as in a rollout
      or a drain, it takes all ${{ pod.spec.terminationGracePeriodSeconds }} seconds of grace and is then killed.
    fix: >-
      Run it from a shell as `trap exit TERM; COMMAND & wait`, or set `shareProcessNamespace: true` on the pod.
    patch: {pod.spec.shareProcessNamespace: true}
