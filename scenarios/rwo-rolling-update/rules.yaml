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
