# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The old release still works after a finished deploy
task: |
  A pipeline deploys `worker` with these two commands, and then starts its tests:

  ```sh
  kubectl rollout restart deployment/worker
  kubectl rollout status deployment/worker
  ```

  The tests find jobs that the previous release took care of after the deploy. You cannot change the pipeline.
  See to it that no old worker runs by the time that the second command returns. A pause in the work is fine.
  A worker must still get to finish its job, so leave its command alone and give it no less time.

  The check runs both commands.
hints:
  - Run the two commands, and `kubectl get pods` straight after them.
  - A Deployment does not count pods that are being deleted, however long they go on running.
  - One `strategy` creates no new pod until the old ones have stopped.
watch:
  worker: deployment/worker
define:
  template: worker.spec.template.spec
steps:
  - kubectl: apply -f ../../manifests/rollout-status/exercise/worker.yaml
  - eventually: rolledOut(worker)
    within: 3m
  - let: {first: "pods[0].metadata.uid", program: "template.containers[0].command"}
  - kubectl: rollout restart deployment/worker
  - kubectl: rollout status deployment/worker
    within: 3m
  - expect: pods.exists(p, p.metadata.uid == first && running(p))
within: 3m
solved:
  - expect: worker != null && worker.spec.replicas > 0
    say: The Deployment `worker` asks for a pod.
  - expect: template.terminationGracePeriodSeconds >= 60 && template.containers.exists(c, c.?command.orValue([]) == program)
    say: A worker has the same command, and as much time to finish its job.
  - eventually: rolledOut(worker)
    say: The present release is ready.
  - let: {earlier: "pods.map(p, p.metadata.uid)"}
  - kubectl: rollout restart deployment/worker
    say: A deploy starts.
  - kubectl: rollout status deployment/worker
    say: The pipeline reports success.
  - expect: "!pods.exists(p, p.metadata.uid in earlier && running(p))"
    say: By then no worker of an earlier release runs.
solution:
  - kubectl: patch deployment worker --type merge -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
    say: >-
      `rollout status` does not count a pod that is being deleted, though it may work on for its whole grace
      period. With Recreate, the new pod is created only when the old one has stopped.
