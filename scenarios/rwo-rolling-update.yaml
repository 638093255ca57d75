# yaml-language-server: $schema=../docs/scenario.schema.json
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
        stdin-file: ../manifests/rwo-rolling-update/claim.yaml
        replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
  - &deploy
    kubectl: apply -f -
    stdin-file: ../manifests/rwo-rolling-update/rolling.yaml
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
      - kubectl: apply -f ../manifests/rwo-rolling-update/apart.yaml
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
        stdin-file: ../manifests/rwo-rolling-update/recreate.yaml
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
        stdin-file: ../manifests/rwo-rolling-update/no-surge.yaml
        replace: *second-node
        say: With maxSurge 0 and maxUnavailable 1, the old pod is deleted without waiting for the new one.
      - *recover
      - *moved

  - name: update-strategy-is-no-field
    title: A Deployment has no updateStrategy
    role: pitfall
    steps:
      - kubectl: apply -f -
        stdin-file: ../manifests/rwo-rolling-update/recreate.yaml
        replace: {"strategy:": "updateStrategy:"}
        fails: unknown field "(spec\.)?updateStrategy"
        say: We ask for Recreate under updateStrategy, as a StatefulSet names the field. That is refused.
      - kubectl: apply --validate=false -f -
        stdin-file: ../manifests/rwo-rolling-update/recreate.yaml
        replace: {"strategy:": "updateStrategy:"}
        ask: Some tools do not validate. Which strategy does the Deployment get then?
      - expect: "!recreates && !('updateStrategy' in deployment.spec)"
        say: The field is dropped without a word, and the default, RollingUpdate, applies.

  - name: switching-is-forbidden
    title: A merge patch or a server-side apply cannot simply switch to Recreate
    role: caveat
    steps:
      - kubectl: apply -f ../manifests/rwo-rolling-update/rolling.yaml
      - expect: deployment.spec.strategy.rollingUpdate.maxSurge == '25%'
        say: The server has filled in rollingUpdate, which we never wrote.
      - kubectl: patch deployment store --type merge -p '{"spec":{"strategy":{"type":"Recreate"}}}'
        fails: &forbidden "spec.strategy.rollingUpdate: Forbidden"
        ask: We change only the type. What becomes of those defaults?
        say: They stay, and Recreate does not allow them.
      - kubectl: apply --server-side -f ../manifests/rwo-rolling-update/recreate.yaml
        fails: *forbidden
        say: Server-side apply stumbles on the same.
      - expect: "!recreates"
        say: The strategy has not changed.
      - kubectl: patch deployment store --type merge -p '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'
        say: Remove them in the same patch.
      - expect: recreates
        say: Now the strategy is Recreate.

exercise:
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
      stdin-file: ../manifests/rwo-rolling-update/claim.yaml
      replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
    - kubectl: apply -f -
      stdin-file: ../manifests/rwo-rolling-update/rolling.yaml
      replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"}
    - eventually: settled
      within: 3m
    - let: {contents: "pods[0].metadata.uid"}
    - kubectl: exec deployment/store -- sh -c 'echo $0 > /data/orders' ${{ contents }}
    - kubectl: apply -f -
      stdin-file: ../manifests/rwo-rolling-update/rolling.yaml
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

detect:
  - name: surge
    severity: warning
    # Its pods change nodes only when someone moves them.
    note-when: pinned && !one_pod
    pitfall: update-deadlocks
    mended-by: [recreate, no-surge]
    kinds: Deployment
    each: pod.spec.volumes
    define:
      claim: objects.PersistentVolumeClaim[item.persistentVolumeClaim.claimName]
      one_node: &one-node >-
        size(claim.spec.accessModes) > 0 && !claim.spec.accessModes.exists(mode, mode.endsWith('Many'))
      one_pod: &one-pod claim.spec.accessModes == ['ReadWriteOncePod']
      pinned: &pinned >-
        pod.spec.?nodeName.orValue('') != '' || 'kubernetes.io/hostname' in pod.spec.nodeSelector
        || pod.spec.affinity.?podAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])
        .exists(term, term.?topologyKey.orValue('') == 'kubernetes.io/hostname')
      steps: object.spec.strategy.rollingUpdate
      # An old pod may go first only if maxUnavailable, rounded down, is at least one.
      may_stop: >-
        type(steps.maxUnavailable) == int ? steps.maxUnavailable
        : int(steps.maxUnavailable.replace('%', '')) * object.spec.replicas / 100
    when: >-
      one_node && object.spec.replicas == 1 && !(string(steps.maxSurge) in ['0', '0%']) && may_stop == 0
    at: object.spec.strategy.type
    message: >-
      An update starts the new pod while the old one holds the ${{ claim.spec.accessModes[0] }} claim
      `${{ claim.metadata.name }}`. ${{ one_pod ? 'So' : 'If the new pod lands on another node,' }} the rollout hangs
      for good.
    fix: "Set `strategy: {type: Recreate}`."
    patch:
      object.spec.strategy: {type: Recreate}
    proof:
      with: "[claim]"
      change:
        pod.spec.nodeSelector: {kubernetes.io/os: linux}
      needs: {workers: 2}
      watch:
        workload: deployment/${{ name }}
        pods: pods
        warnings: events --field-selector type=Warning
      may-stay-empty: [warnings]
      define:
        moved: size(pods) == 1 && ready(pods[0]) && pods[0].spec.nodeName == workers[1]
        kept_out: >-
          warnings.exists(e, (e.reason == 'FailedAttachVolume' && e.message.contains('already used by'))
          || (e.reason == 'FailedScheduling' && e.message.contains('ReadWriteOncePod')))
      setup:
        - {disk: {size: 1Gi}, as: disk}
        - kubectl: apply -f -
          stdin-file: ${{ others }}
          replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
        - &on-a-node
          kubectl: apply -f -
          stdin-file: ${{ manifest }}
          replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"}
        - eventually: rolledOut(workload)
        - <<: *on-a-node
          replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[1] }}"}
      pitfall:
        - eventually: kept_out
          say: After an update to another node, the new pod is refused the disk.
        - expect: >-
            !rolledOut(workload) && size(pods) == 2 && pods.exists(p, ready(p) && p.spec.nodeName == workers[0])
          say: The old pod keeps it, and waits for the new one.
      fix:
        - eventually: moved
          say: The same update completes.

  - name: replicas
    severity: warning
    note-when: pinned && !one_pod
    pitfall: second-replica
    mended-by: recreate
    kinds: Deployment
    each: pod.spec.volumes
    define:
      claim: objects.PersistentVolumeClaim[item.persistentVolumeClaim.claimName]
      one_node: *one-node
      one_pod: *one-pod
      pinned: *pinned
    when: one_node && object.spec.replicas > 1
    at: object.spec.replicas
    message: >-
      All ${{ object.spec.replicas }} pods of `${{ object.metadata.name }}` mount the ${{ claim.spec.accessModes[0] }} claim
      `${{ claim.metadata.name }}`. ${{ one_pod ? 'Only one of them starts.'
      : 'If its disk can be attached to only one node, a pod on another node never starts.' }}
    fix: Run one replica with the strategy Recreate, or a StatefulSet with a claim for each pod.
    patch:
      object.spec.replicas: 1
      object.spec.strategy: {type: Recreate}

  - name: update-strategy
    severity: error
    pitfall: update-strategy-is-no-field
    mended-by: recreate
    kinds: Deployment
    when: has(object.spec.updateStrategy)
    at: object.spec.updateStrategy
    message: >-
      A Deployment has no field `updateStrategy`. kubectl refuses `${{ object.metadata.name }}`, and a tool that does
      not validate drops the field.
    fix: "${{ has(written.spec.strategy) ? 'Remove it: `strategy` is what counts.' : 'Rename it to `strategy`.' }}"
    patch:
      object.spec.strategy: ${{ written.spec.?strategy.orValue(object.spec.updateStrategy) }}
      object.spec.updateStrategy: null

  - name: switch-to-recreate
    # Client-side apply and Helm 3 make this change without trouble.
    severity: note
    pitfall: switching-is-forbidden
    mended-by: no-surge
    kinds: Deployment
    when: >-
      object.spec.strategy.type == 'Recreate' && oldObject.spec.strategy.type == 'RollingUpdate'
      && !oldWritten.?spec.?strategy.?rollingUpdate.hasValue()
    at: object.spec.strategy.type
    message: >-
      `${{ object.metadata.name }}` changes to Recreate. Server-side apply refuses that, since the live object keeps the
      defaults of `rollingUpdate`.
    fix: >-
      First run `kubectl patch deployment ${{ object.metadata.name }} --type merge -p
      '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'`.
