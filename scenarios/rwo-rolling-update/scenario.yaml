# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A rolling update deadlocks on a ReadWriteOnce volume, even with one replica
tags: [storage, rollout]
level: intermediate
highlight: [volumes, strategy, accessModes]
symptoms:
  - Multi-Attach error for volume
  - FailedAttachVolume
keywords: >-
  waiting for detach for volume;
  volume is already used by pod, exclusively attached to one node; new pod stuck in ContainerCreating on
  upgrade until the old one is deleted; RWO PVC, EBS; unable to attach or mount volumes; multiattach
  attachdetach volumeattachment detach failedmount unmounted unattached volumeinuse azure longhorn cinder ceph
  rbd rwx readwritemany grafana jenkins helm redeploy lock persistent
about: |
  **What you see.** A Deployment keeps its data on a ReadWriteOnce claim. A second replica hangs in
  `ContainerCreating` with a `FailedAttachVolume` event, so you settle for one and take that to be
  safe. Updates work for months. Then one hangs in just the same way.

  **Why.** A rolling update starts the new pod before it stops the old one, so one replica is two pods
  for a while. ReadWriteOnce means one *node*. On another node, the new pod waits for the disk while
  the old pod waits for the new one to be ready. On the same node the update goes through, and both
  pods write to the disk at once.

  **What to do.** Set `strategy: {type: Recreate}` and accept a short downtime. The field is `strategy`:
  `updateStrategy` belongs to StatefulSets and DaemonSets. `maxSurge: 0` with `maxUnavailable: 1` also
  ends the deadlock, but does not wait for the old process to exit.
sources:
  - https://kubernetes.io/docs/concepts/storage/persistent-volumes/#access-modes

needs: {workers: 2, pod-security: baseline}

watch:
  deployment: deployment/store
  pods: pods -l app=store
  warnings: events --field-selector type=Warning

define:
  new_pods: pods.filter(p, p.metadata.uid != old.metadata.uid)
  old_pod_serves: pods.exists(p, p.metadata.uid == old.metadata.uid && ready(p))
  replaced: size(pods) == 1 && new_pods.exists(p, ready(p))
  stuck: >-
    old_pod_serves && new_pods.exists(p, p.spec.nodeName != old.spec.nodeName
    && p.status.containerStatuses[0].state.?waiting.reason.orValue('') == 'ContainerCreating')
  two_writers: size(pods.filter(p, running(p))) == 2
  recreates: deployment.spec.strategy.type == 'Recreate'

x-nodes:
  - &first-node {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"}
  - &second-node {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[1] }}"}

x-steps:
  - &claim
    steps:
      - disk: {size: 1Gi}
        as: disk
        say: A real block device, which can be attached to one node at a time.
      - kubectl: apply -f -
        stdin-file: ../../manifests/rwo-rolling-update/claim.yaml
        replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
  - &deploy
    kubectl: apply -f -
    stdin-file: ../../manifests/rwo-rolling-update/rolling.yaml
    replace: *first-node
  - &write
    steps:
      - eventually: size(pods) == 1 && ready(pods[0])
        within: 3m
        say: The pod runs, with the disk at /data.
      - let: {old: "pods[0]"}
      - kubectl: exec ${{ old.metadata.name }} -- sh -c 'echo precious > /data/file'
        say: We leave a file on it.
  - &start
    steps: [*claim, *deploy, *write]
  - &move
    <<: *deploy
    replace: *second-node
  - &hang
    steps:
      - eventually: size(new_pods) == 1
        say: A second pod is created.
      - expect: old_pod_serves
        say: The first still runs, and holds the disk.
      - eventually: >-
          warnings.exists(e, e.reason == 'FailedAttachVolume' && e.message.contains('already used by')
          && e.message.contains(old.metadata.name))
        say: The disk cannot be attached to a second node. The event names the pod in the way.
      - eventually: stuck
        within: 3m
        say: The second pod is in ContainerCreating.
  - &recover
    steps:
      - eventually: replaced
        within: 3m
        as: back
        say: The new pod has taken the old one's place.
      - kubectl: exec ${{ pods[0].metadata.name }} -- cat /data/file
        as: file
      - expect: "!stuck && file.stdout == 'precious\\n'"
        say: The data is intact.
  - &moved
    eventually: rolledOut(deployment) && pods[0].spec.nodeName == workers[1]
    say: The rollout is complete, and the disk has changed nodes.
  - &scale-to-two
    steps:
      - *claim
      - kubectl: apply -f ../../manifests/rwo-rolling-update/apart.yaml
      - *write
      - kubectl: scale deployment store --replicas=2
        ask: A second replica starts on another node. Does it get to share the disk?
      - *hang

cases:
  - name: data-outlives-the-pod
    title: The pod waits for its claim, and the data survives the pod
    steps:
      - <<: *deploy
        say: First the Deployment alone. Its claim does not exist yet.
      - eventually: >-
          pods[0].status.phase == 'Pending'
          && condition(pods[0], 'PodScheduled').message.contains('persistentvolumeclaim "data" not found')
        say: The pod is Pending, and says what it lacks.
      - *claim
      - *write
      - kubectl: delete pod ${{ old.metadata.name }}
        within: 3m
        ask: We delete the pod. Does its successor find the file?
      - *recover
      - kubectl: exec ${{ pods[0].metadata.name }} -- ls /data
        as: listing
      - expect: listing.stdout == 'file\njournal\nlost+found\n'
        say: lost+found gives away a file system of its own. So far, all is well.

  - name: second-replica
    title: A second replica on another node never starts
    role: pitfall
    steps:
      - *scale-to-two
      - consistently: stuck
        for: 10s
        say: It stays there. The tempting conclusion is that one replica is safe.

  - name: mount-times-out
    title: After two minutes, an older kubelet adds FailedMount
    role: pitfall
    # Later kubelets go on waiting without this event: kubernetes/kubernetes#117412.
    versions: "<1.28"
    steps:
      - *scale-to-two
      - eventually: warnings.exists(e, e.reason == 'FailedMount' && e.message.contains('timed out waiting'))
        within: 3m
        say: The kubelet gives up after two minutes, and starts over. This event is the symptom, not the cause.
      - expect: stuck
        say: The second pod has still not started.

  - name: same-node-two-writers
    title: On the same node the update completes, with two writers
    role: caveat
    steps:
      - *start
      - kubectl: rollout restart deployment/store
        as: restart
        ask: This time the new pod lands on the same node. Does ReadWriteOnce keep it out?
      - eventually: two_writers
        since: restart
        within: 3m
        say: No. The limit is one node, not one pod, and both pods run.
      - *recover
      - kubectl: exec ${{ pods[0].metadata.name }} -- cat /data/journal
        as: journal
      - expect: >-
          journal.stdout.trim().split('\n') ==
          [old.metadata.name + ' opens', pods[0].metadata.name + ' opens', old.metadata.name + ' closes']
        say: The old pod wrote after the new one had begun. This is why it seems to work, and how a database is corrupted.

  - name: update-deadlocks
    title: With one replica, an update to another node never completes
    role: pitfall
    steps:
      - *start
      - <<: *move
        ask: >-
          We update the one replica, and its new pod lands on another node. We choose that; in real life
          the scheduler does. Does the update complete?
      - *hang
      - consistently: stuck
        for: 10s
        say: The new pod waits for the disk, and the old pod keeps it until the new one is ready.
      - kubectl: rollout status deployment/store --watch=false
        as: status
      - expect: "!rolledOut(deployment) && status.stdout.contains('Waiting for deployment')"
        say: Neither will give way.

  - name: recreate
    title: Recreate stops the old pod first
    role: fix
    # On two nodes the disk alone keeps two pods from running. Recreate keeps the second from existing.
    always: ["!two_writers && size(pods.filter(p, !(p.status.phase in ['Succeeded', 'Failed']))) <= 1"]
    steps:
      - *start
      - &move-by-recreate
        kubectl: apply -f -
        stdin-file: ../../manifests/rwo-rolling-update/recreate.yaml
        replace: *second-node
        as: update
        say: The same update to another node, with the Recreate strategy.
      - *recover
      - *moved
      - eventually: "!old_pod_serves"
        since: update
        as: down
        say: Two pods never ran at once. The price is the time in which none did.
      - measure: {downtime: back.at - down.at}

  - name: recreate-when-stuck
    title: Recreate also frees a rollout that already hangs
    role: fix
    always: ["!two_writers"]
    steps:
      - *start
      - <<: *move
        say: An update whose pod lands on another node.
      - *hang
      - <<: *move-by-recreate
        say: Nothing needs deleting by hand. We apply the manifest with only its strategy changed.
      - *recover
      - *moved

  - name: no-surge
    title: A rolling update without surge lets go of the disk
    role: fix
    steps:
      - *start
      - kubectl: apply -f -
        stdin-file: ../../manifests/rwo-rolling-update/no-surge.yaml
        replace: *second-node
        say: With maxSurge 0 and maxUnavailable 1, the old pod is deleted without waiting for the new one.
      - *recover
      - *moved

  - name: update-strategy-is-no-field
    title: A Deployment has no updateStrategy
    role: pitfall
    steps:
      - kubectl: apply -f -
        stdin-file: ../../manifests/rwo-rolling-update/recreate.yaml
        replace: {"strategy:": "updateStrategy:"}
        fails: unknown field "(spec\.)?updateStrategy"
        say: We ask for Recreate under updateStrategy, as a StatefulSet names the field. That is refused.
      - kubectl: apply --validate=false -f -
        stdin-file: ../../manifests/rwo-rolling-update/recreate.yaml
        replace: {"strategy:": "updateStrategy:"}
        ask: Some tools do not validate. Which strategy does the Deployment get then?
      - expect: "!recreates && !('updateStrategy' in deployment.spec)"
        say: The field is dropped without a word, and the default, RollingUpdate, applies.

  - name: switching-is-forbidden
    title: A merge patch or a server-side apply cannot simply switch to Recreate
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/rwo-rolling-update/rolling.yaml
      - expect: deployment.spec.strategy.rollingUpdate.maxSurge == '25%'
        say: The server has filled in rollingUpdate, which we never wrote.
      - kubectl: patch deployment store --type merge -p '{"spec":{"strategy":{"type":"Recreate"}}}'
        fails: &forbidden "spec.strategy.rollingUpdate: Forbidden"
        ask: We change only the type. What becomes of those defaults?
        say: They stay, and Recreate does not allow them.
      - kubectl: apply --server-side -f ../../manifests/rwo-rolling-update/recreate.yaml
        fails: *forbidden
        say: Server-side apply stumbles on the same.
      - expect: "!recreates"
        say: The strategy has not changed.
      - kubectl: patch deployment store --type merge -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
        say: Remove them in the same patch.
      - expect: recreates
        say: Now the strategy is Recreate.
