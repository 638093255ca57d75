# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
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
  - kubectl: apply -f ../../manifests/pid1-ignores-sigterm/exercise/site.yaml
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
