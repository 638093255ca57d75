# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Rolling a StatefulSet back does not replace its broken pod
tags: [workloads, rollout]
level: intermediate
highlight: [podManagementPolicy, env, readinessProbe]
keywords: >-
  StatefulSet update stuck on a crashing pod, ImagePullBackOff, ErrImagePull; fixed the image or reverted, but
  the pod is not recreated or updated until deleted by hand; sts undo controllerrevision currentrevision
  updaterevision crashloopbackoff ordinal rollingupdate partition helm argocd typo tag corrected manually
  forced pending stale ignores picked
about: |
  An update leaves a StatefulSet's pod unready, so you roll back. The template is good again,
  kubectl reports success, and the broken pod stays as it is.

  Under the default `podManagementPolicy: OrderedReady`, the controller does nothing further until
  each pod is ready. That includes replacing the very pod that it waits for.

  Delete the broken pod after the rollback, and it comes back from the good template. Or use
  `podManagementPolicy: Parallel`, if the pods need not start in order. That field cannot be
  changed later, so it is no help to a StatefulSet that is already stuck.

  On 1.35.0 to 1.35.3 `Parallel` is stuck too. The gate `MaxUnavailableStatefulSet` was on by default
  there, and with it the broken pod uses up the number that may be unavailable. 1.35.4 turned it off.
sources:
  - https://github.com/kubernetes/kubernetes/issues/67250
  - https://github.com/kubernetes/kubernetes/issues/137409
needs: {pod-security: baseline}
watch:
  db: statefulset/db
  pod: pod/db-0
define:
  revision: pod.metadata.labels['controller-revision-hash']
  recovered: ready(pod) && revision == good

x-break: &break-and-roll-back
  steps:
    - eventually: ready(pod) && rolledOut(db)
      within: 2m
      say: The first revision is ready.
    - let: {good: revision}
    - kubectl: set env statefulset/db PORT=9090
      say: The update moves the server away from the port that is probed, so the new pod never gets ready.
    - eventually: revision != good && running(pod)
      within: 2m
      say: The pod now runs the broken revision.
    - kubectl: rollout undo statefulset/db
    - eventually: db.status.observedGeneration == db.metadata.generation && db.status.updateRevision == good
      say: The controller has seen the rollback.

cases:
  - name: stays-broken
    title: The controller waits for the pod that it should replace
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/statefulset-broken-revision/ordered.yaml
      - *break-and-roll-back
      - consistently: "!recovered && !terminating(pod) && revision != good"
        for: 5s
        ask: The template is good again. Will the broken pod be replaced?
        say: The broken pod stays, and nothing is deleting it.

  - name: delete-the-pod
    title: Deleted by hand, the pod comes back from the good template
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/statefulset-broken-revision/ordered.yaml
      - *break-and-roll-back
      - expect: "!recovered"
        say: The pod is still broken.
      - kubectl: delete pod db-0 --wait=false
      - eventually: recovered
        within: 2m
        say: The pod is ready, and back on the good revision.

  - name: parallel
    title: With Parallel pod management, the rollback is enough
    role: fix
    versions: "<1.35"
    steps: &parallel-recovers
      - kubectl: apply -f ../../manifests/statefulset-broken-revision/parallel.yaml
      - *break-and-roll-back
      - eventually: recovered
        within: 2m
        say: The pod is ready, and back on the good revision.

  - name: parallel-regression
    title: On 1.35.0 to 1.35.3, Parallel is no help
    role: caveat
    versions: ">=1.35.0, <=1.35.3"
    steps:
      - kubectl: apply -f ../../manifests/statefulset-broken-revision/parallel.yaml
      - *break-and-roll-back
      - consistently: "!recovered && !terminating(pod) && revision != good"
        for: 5s
        say: The broken pod stays, as it does under OrderedReady.

  - name: parallel-again
    title: From 1.35.4, Parallel recovers again
    role: fix
    versions: ">=1.35.4"
    steps: *parallel-recovers

  - name: parallel-afterwards
    title: An existing StatefulSet cannot be switched to Parallel
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/statefulset-broken-revision/ordered.yaml
      - kubectl: apply -f ../../manifests/statefulset-broken-revision/parallel.yaml
        fails: updates to statefulset spec .* are forbidden|podManagementPolicy.* immutable
        say: The change of policy is refused.
      - expect: db.spec.podManagementPolicy == 'OrderedReady'
        say: The policy is as it was.
