# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: kubectl rollout status returns while the old pod still runs
tags: [workloads, rollout]
level: intermediate
highlight: [strategy, terminationGracePeriodSeconds, trap]
symptoms:
  - old replicas are pending termination
keywords: >-
  pipeline says the deploy is finished, but tests still hit the previous version; returns too early, before
  old pods have terminated; smoke e2e integration ci jenkins gitlab github helm successfully rolled
  terminating prematurely flaky race stale response overlap script logs portforward lingering
about: |
  **What you see.** A pipeline waits for `kubectl rollout status`, then tests the new release, and now
  and then the old release answers. The command even printed `1 old replicas are pending termination`,
  so it seemed to be waiting for the old pod to go.

  **Why.** The command reads the Deployment's counters, and those leave out every pod that is being
  deleted. `Pending termination` means that the old pod has not been asked to stop yet. The moment it
  is asked, it drops out of the count and the rollout is complete, though the process may work on for
  its whole grace period.

  **What to do.** Note the old pods' `pod-template-hash` before the update. After `rollout status`, run
  `kubectl wait --for=delete` on that label; the application's own label matches the new pods too. If
  two releases must never run side by side, use `strategy: Recreate` and accept the downtime. From
  1.33 the Deployment can count its old pods itself, in `status.terminatingReplicas`, behind a feature gate.
sources:
  - https://github.com/kubernetes/kubectl/issues/1628

needs: {pod-security: baseline}

watch:
  pods: pods -l app=worker

define:
  old_pods: pods.filter(p, p.metadata.uid == old.metadata.uid)
  new_pods: pods.filter(p, p.metadata.uid != old.metadata.uid)
  old_pod_runs: old_pods.exists(p, running(p))
  old_pod_stopping: old_pods.exists(p, terminating(p))
  new_pod_ready: new_pods.exists(p, ready(p))
  old_hash: old.metadata.labels['pod-template-hash']

setup:
  - kubectl: apply -f ../../manifests/rollout-status/deployment.yaml
    say: One worker, which finishes the job in hand once it is told to stop. We decide when that job ends.
  - kubectl: rollout status deployment/worker
    within: 3m
  - let: {old: "pods[0]"}

x-steps:
  - &restart
    kubectl: rollout restart deployment/worker
    as: restart
    say: We roll the worker, as a new release would.
  - &status
    kubectl: rollout status deployment/worker
    as: status
    within: 3m
  - &returned-early
    expect: status.stdout.contains('successfully rolled out') && old_pod_runs && old_pod_stopping
    say: kubectl reports success. The old pod is Terminating, and its container still runs.
  - &job-ends
    kubectl: exec ${{ old.metadata.name }} -- touch /tmp/job-done
    # The container may end before this command does.
    may-fail: true
    say: The old worker's job comes to its end.
  - &would-wait
    kubectl: wait --for=delete pod --selector pod-template-hash=${{ old_hash }} --timeout=0
    fails: timed out waiting for the condition|condition not met

cases:
  - name: pending-termination
    title: '"Pending termination" is printed before anything terminates'
    role: pitfall
    steps:
      - kubectl: set env deployment/worker CACHE=cold
        say: We roll out a release that is not ready until it has warmed its cache.
      - kubectl: rollout status deployment/worker --watch=false
        until: result.stdout.contains('1 old replicas are pending termination')
        ask: kubectl is about to say that one old replica is pending termination. What is the old pod doing?
        say: kubectl says that one old replica is pending termination.
      - expect: old_pod_runs && !old_pod_stopping && size(new_pods) == 1 && !new_pod_ready
        say: The old pod works as ever. Nobody has asked it to stop. What kubectl waits for is the new pod.
      - eventually: new_pods.exists(p, running(p))
        within: 3m
      - kubectl: exec ${{ new_pods[0].metadata.name }} -- touch /tmp/warm
        say: The new pod's cache is warm.
      - eventually: old_pod_stopping
        within: 3m
        say: At last the old pod is deleted.
      - expect: new_pod_ready
        say: That took a ready new pod.
      - kubectl: rollout status deployment/worker --watch=false
        until: result.stdout.contains('successfully rolled out')
        say: kubectl no longer speaks of termination, and reports success.
      - expect: old_pod_runs
        say: The old pod still runs. The message ended just when the termination began.

  - name: returns-early
    title: The rollout is complete while the old process works on
    role: pitfall
    steps:
      - *restart
      - <<: *status
        ask: When this command returns, how many workers are running?
      - *returned-early
      - kubectl: logs ${{ old.metadata.name }}
        until: result.stdout.contains('finishing my job')
        say: Two. The old process has had its TERM, and is in the middle of a job.
      - *job-ends
      - eventually: "!old_pod_runs"
        within: 2m
        say: Only now is the old release out of the way.

  - name: wait-on-the-app-label
    title: Waiting for deletion by the application's label never ends
    role: caveat
    steps:
      - *restart
      - *status
      - *returned-early
      - kubectl: get pods --selector app=worker
        say: A common hint is to wait until the pods with this label are deleted. Both pods have it.
      - *job-ends
      - eventually: size(old_pods) == 0
        within: 2m
        say: In time the old pod goes, and only the new one is left.
      - <<: *would-wait
        kubectl: wait --for=delete pod --selector app=worker --timeout=0
        as: wait
        ask: The old pod is gone. Is the wait over?
        say: No. With a timeout of zero, kubectl looks once and says that it would wait on.
      - expect: new_pod_ready && wait.stderr.contains(new_pods[0].metadata.name)
        say: It is waiting for the new pod to be deleted.

  - name: wait-for-the-old-pod
    title: Wait on the old pod-template-hash
    role: fix
    steps:
      - *restart
      - *status
      - *returned-early
      - <<: *would-wait
        say: Each revision's pods carry its hash. A wait on the old one, noted before the update, is not over yet.
      - *job-ends
      - kubectl: wait --for=delete pod --selector pod-template-hash=${{ old_hash }} --timeout=2m
        within: 3m
        may-fail: true
        as: wait
      - expect: wait.code == 0 || (kubectl.minor < 22 && wait.stderr.contains('no matching resources found'))
        say: The wait ends. Before 1.22, kubectl takes a pod that has gone already for an error.
      - expect: "!old_pod_runs && new_pod_ready"
        say: When this returns, only the new release runs.

  - name: wait-matches-nothing
    title: A mistyped selector passes for success
    role: caveat
    steps:
      - kubectl: wait --for=delete pod --selector pod-templat-hash=${{ old_hash }} --timeout=2m
        may-fail: true
        as: wait
        ask: The label's name has lost a letter, so no pod matches. Does kubectl complain?
      - expect: old_pod_runs
        say: The pod that we meant has not gone anywhere.
      - expect: "kubectl.minor >= 22 ? wait.code == 0 : wait.stderr.contains('no matching resources found')"
        say: >-
          From kubectl 1.22, no match counts as deleted, so a typo passes. Before, no match is an error, and
          so is an old pod that went quickly.
      - record: {exit code: wait.code}

  - name: terminating-replicas
    title: With its feature gate, the Deployment counts the pods that are being deleted
    role: fix
    versions: ">=1.33"
    cluster: {feature-gates: {DeploymentReplicaSetTerminatingReplicas: true}}
    watch: {deployment: deployment/worker}
    steps:
      - *restart
      - *status
      - *returned-early
      - expect: deployment.status.terminatingReplicas == 1
        say: rollout status does not read it, but the Deployment knows of the old pod.
      - *job-ends
      - kubectl: wait deployment/worker --for=jsonpath={.status.terminatingReplicas}=0 --timeout=2m
        within: 3m
        say: So we can wait for that count, with no hash to note beforehand.
      - expect: "!old_pod_runs && new_pod_ready"
        say: When this returns, only the new release runs.

  - name: recreate
    title: With Recreate, two releases never run together
    role: fix
    always:
      - "!(old_pod_runs && new_pods.exists(p, running(p)))"
    steps:
      - kubectl: patch deployment worker -p '{"spec":{"strategy":{"$retainKeys":["type"],"type":"Recreate"}}}'
        say: Recreate makes no new pod until the old one has stopped.
      - *restart
      - eventually: old_pod_stopping
        say: The old pod is told to stop first.
      - *job-ends
      - *status
      - expect: "!old_pod_runs && new_pod_ready"
        say: Now success means what it seems to mean.
      - eventually: "!pods.exists(p, ready(p))"
        since: restart
        say: The price is a time in which no pod was ready.
