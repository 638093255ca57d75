# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The database is still down after a rollback
task: |
  An update of `db` went wrong, and a colleague rolled it back. kubectl said `rolled back`, but `db-0` is
  still not ready. Make it ready, and serve on port 8080 again.
hints:
  - Compare the pod's `env` with that of the StatefulSet's template.
  - The template is good. The controller replaces no pod while one is not ready, not even that one.
  - What would the controller create if the pod were gone?
define:
  mended: rolledOut(db) && ready(pod)
steps:
  - kubectl: apply -f ../../manifests/statefulset-broken-revision/ordered.yaml
  - eventually: mended
    within: 3m
  - let: {good: revision}
  - kubectl: set env statefulset/db PORT=9090
  - eventually: revision != good && running(pod)
    within: 3m
  - let: {broken: pod.metadata.uid}
  - kubectl: rollout undo statefulset/db
  - eventually: db.status.observedGeneration == db.metadata.generation && db.status.updateRevision == good
  - consistently: pod.metadata.uid == broken && !ready(pod) && !terminating(pod)
    for: 3s
within: 90s
solved:
  - expect: db != null && db.spec.replicas > 0
    say: The StatefulSet `db` asks for a pod.
  - eventually: mended || (pod.metadata.uid == broken && !ready(pod) && !terminating(pod))
    say: The StatefulSet has done what it can.
  - expect: mended
    say: Every pod is ready and up to date.
  - kubectl: exec db-0 -- timeout 5 wget -q -O - http://127.0.0.1:8080/etc/hostname
    may-fail: true
    until: result.code == 0
    within: 20s
    say: The pod `db-0` answers on port 8080.
solution:
  - kubectl: delete pod db-0
    say: >-
      The template was good again, but the controller waited for the broken pod to be ready before it would
      replace it. Once deleted, the pod comes back from the template.
