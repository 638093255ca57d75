# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: An evicted pod stays in the list for good
tags: [resources, slow]
level: intermediate
highlight: [ephemeral-storage]
symptoms:
  - Evicted
  - Pod ephemeral local storage usage exceeds the total limit of containers
keywords: >-
  hundreds of dead, failed pods accumulate, clutter, never cleaned up; the node was low on resource
  ephemeral-storage; DiskPressure; leftover; eviction memorypressure pressure threshold emptydir exceeded
  thousands dozens lingering zombie purge prune cleanup gc terminated located tombstone graveyard full
  completed
about: |
  **What you see.** `kubectl get pods` shows more and more pods that are Evicted, Error or
  ContainerStatusUnknown, some of them weeks old. They pile up and set off alerts, while the Deployment
  is healthy.

  **Why.** When a node is low on disk or memory, or a pod passes its limit of ephemeral storage, the
  kubelet stops the pod and marks it Failed. It does not delete it. The ReplicaSet makes another and
  ignores the old one, and the garbage collector cleans up only once the cluster has 12,500 finished
  pods.

  **What to do.** Read the cause in the pod's status, and mend that. Then delete the pods with
  `--field-selector status.phase=Failed`.
sources:
  - https://github.com/kubernetes/kubernetes/issues/55051
  - https://github.com/kubernetes/kubernetes/issues/54525

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  leftover: pods.exists(p, p.status.?reason.orValue('') == 'Evicted')

setup:
  - kubectl: apply -f ../../manifests/evicted-pod-stays/deployment.yaml
  - eventually: size(pods) == 1 && running(pods[0])
  - let: {first: "pods[0].metadata.name"}
  - kubectl: exec ${{ first }} -- dd if=/dev/zero of=/tmp/upload bs=1M count=8
    say: The pod writes more than its limit of ephemeral storage.
  - eventually: leftover && pods.exists(p, p.metadata.name != first && ready(p))
    within: 5m
    say: The kubelet evicts it, and the Deployment has a new pod.

cases:
  - name: never-cleaned-up
    title: The evicted pod stays beside its replacement
    role: pitfall
    steps:
      - eventually: rolledOut(web)
      - kubectl: get pods -o custom-columns=NAME:.metadata.name,PHASE:.status.phase,REASON:.status.reason
      - consistently: leftover && !pods.exists(p, terminating(p))
        for: 5s
        ask: The Deployment is healthy again. Who removes the evicted pod?
        say: Nobody does.

  - name: delete-failed-pods
    title: A field selector deletes it, and spares the running pod
    role: fix
    steps:
      - kubectl: delete pods --field-selector status.phase=Failed
      - expect: "!leftover && size(pods) == 1 && ready(pods[0])"
        say: Only the running pod is left.
