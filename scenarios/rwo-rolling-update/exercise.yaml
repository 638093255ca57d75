# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: An update of a one-replica Deployment never ends
task: |
  `store` was updated to move it to another node, and `kubectl rollout status deployment/store` has been
  waiting ever since. Make this update complete, and later ones too, with nobody's help. A short downtime is
  fine, but `store` must keep its files in `/data`.

  The check moves `store` once more, by changing its `nodeSelector`.
hints:
  - There are two pods. What does `kubectl describe` say that the new one is waiting for?
  - The new pod needs something that the old one holds. When does the Deployment stop the old one?
  - A ReadWriteOnce disk is on one node at a time. Choose a `strategy` that stops the old pod first.
watch:
  revisions: replicasets -l app=store
may-stay-empty: [warnings]
define:
  settled: rolledOut(deployment) && size(pods) == deployment.spec.replicas && pods.all(p, ready(p))
  # The controller has seen the spec, and still wants both the disk's holder and a pod that was refused the disk.
  deadlocked: >-
    deployment.status.observedGeneration == deployment.metadata.generation
    && revisions.map(s, s.spec.replicas).sum() > deployment.spec.replicas
    && !pods.exists(p, terminating(p)) && pods.exists(p, ready(p))
    && pods.exists(p, !running(p) && warnings.exists(e, e.reason == 'FailedAttachVolume'
    && e.message.matches('Multi-Attach|Waiting for detach') && e.involvedObject.uid == p.metadata.uid))
steps:
  - disk: {size: 1Gi}
    as: disk
  - kubectl: apply -f -
    stdin-file: ../../manifests/rwo-rolling-update/claim.yaml
    replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
  - kubectl: apply -f -
    stdin-file: ../../manifests/rwo-rolling-update/rolling.yaml
    replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"}
  - eventually: settled
    within: 3m
  - let: {contents: "pods[0].metadata.uid"}
  - kubectl: exec deployment/store -- sh -c 'echo $0 > /data/orders' ${{ contents }}
  - kubectl: apply -f -
    stdin-file: ../../manifests/rwo-rolling-update/rolling.yaml
    replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[1] }}"}
  - eventually: deadlocked
    within: 3m
within: 3m
solved:
  - expect: deployment != null && deployment.spec.replicas > 0
    say: The Deployment `store` asks for a pod.
  - eventually: settled || deadlocked
    say: The last update has gone as far as it can.
  - expect: settled
    say: The last update is complete.
  - let:
      target: "pods[0].spec.nodeName == workers[0] ? workers[1] : workers[0]"
      mark: string(deployment.metadata.generation)
  - kubectl: >-
      patch deployment store -p '{"spec":{"template":{"metadata":{"annotations":{"example.com/update":"${{ mark }}"}},
      "spec":{"nodeSelector":{"kubernetes.io/hostname":"${{ target }}"}}}}}'
    say: The Deployment takes an update to another node.
  - eventually: settled || deadlocked
    say: That update has gone as far as it can.
  - expect: settled && pods.all(p, p.spec.nodeName == target)
    say: That update is complete too.
  - kubectl: exec ${{ pods[0].metadata.name }} -- cat /data/orders
    may-fail: true
    as: orders
    say: The pod is asked for its files.
  - expect: orders.code == 0 && orders.stdout.trim() == contents
    say: The files in `/data` are still there.
solution:
  - kubectl: patch deployment store --type merge -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
    say: >-
      The new pod waited for the ReadWriteOnce disk, and the old pod kept it until the new one was ready.
      Recreate stops the old pod first. It does not allow `rollingUpdate`, so the patch removes that.
