# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
    when: >-
      one_node && object.spec.replicas == 1 && roundUp(steps.maxSurge, 1) > 0 && roundDown(steps.maxUnavailable, 1) == 0
    at: object.spec.strategy.type
    message: >-
      An update starts the new pod while the old one holds the ${{ claim.spec.accessModes[0] }} claim
      `${{ claim.metadata.name }}`. ${{ one_pod ? 'So' : 'If the new pod lands on another node,' }} the rollout hangs
      for good.
    fix: >-
      Set `strategy: {type: Recreate}`.${{ source.from != 'helm' ? ''
      : ' Helm 4 cannot make that switch in a release that it has installed: set `maxSurge: 0` there.' }}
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
    unknown-fields: updateStrategy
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
    severity: warning
    # kubectl applies on the client unless it is told otherwise, and Helm 4 on the server.
    note-when: source.from != 'helm'
    pitfall: switching-is-forbidden
    mended-by: no-surge
    kinds: Deployment
    when: >-
      object.spec.strategy.type == 'Recreate' && oldObject.spec.strategy.type == 'RollingUpdate'
      && !oldWritten.?spec.?strategy.?rollingUpdate.hasValue()
    at: object.spec.strategy.type
    message: >-
      `${{ object.metadata.name }}` changes to Recreate. If it is applied on the server, as Helm 4 does with the
      releases that it has installed, that is refused, since the live object keeps the defaults of `rollingUpdate`.
      Client-side apply and Helm 3 make the change.
    fix: >-
      First run `kubectl patch deployment ${{ object.metadata.name }} --type merge -p
      '{"spec":{"strategy":{"type":"Recreate","rollingUpdate":null}}}'`.

near-misses:
  - title: the default strategy
    objects:
      - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: &mounts
          template: {spec: &pod {containers: [], volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]}}
    finds: [surge warning web]
  - title: the claim is not in the files
    objects: [*web]
    finds: []
  - title: ReadWriteMany
    objects: [{<<: *claim, spec: {accessModes: [ReadWriteOnce, ReadWriteMany]}}, *web]
    finds: []
  - title: Recreate
    objects: [*claim, &recreates {<<: *web, spec: {<<: *mounts, strategy: {type: Recreate}}}]
    finds: []
  - title: no surge
    objects: [*claim, {<<: *web, spec: {<<: *mounts, strategy: {rollingUpdate: {maxSurge: 0}}}}]
    finds: []
  - title: the old pod may go first
    objects: [*claim, {<<: *web, spec: {<<: *mounts, strategy: {rollingUpdate: {maxUnavailable: 100%}}}}]
    finds: []
  - title: held to one node
    objects: [*claim, &pinned-object {<<: *web, spec: {template: {spec: {<<: *pod, nodeName: a}}}}]
    finds: [surge note web]
  - title: which is no help with ReadWriteOncePod
    objects: [{<<: *claim, spec: {accessModes: [ReadWriteOncePod]}}, *pinned-object]
    finds: [surge warning web]
  - title: updateStrategy
    objects: [{<<: *web, spec: {<<: *mounts, updateStrategy: {type: Recreate}}}]
    finds: [update-strategy error web]
  - title: a StatefulSet has that field
    objects: [*claim, {<<: *web, kind: StatefulSet, spec: {<<: *mounts, updateStrategy: {type: OnDelete}}}]
    finds: []
  - title: a switch to Recreate
    old: [*web]
    objects: [*recreates]
    finds: [switch-to-recreate note web]
  - title: Recreate as before
    old: [*recreates]
    objects: [*recreates]
    finds: []
  - title: two replicas on one claim
    objects: [*claim, {<<: *web, spec: {<<: *mounts, replicas: 2}}]
    finds: [replicas warning web]
  - title: two replicas on a claim for many nodes
    objects: [{<<: *claim, spec: {accessModes: [ReadWriteMany]}}, {<<: *web, spec: {<<: *mounts, replicas: 2}}]
    finds: []
