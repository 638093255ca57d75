detect:
  - name: ordered
    severity: note
    pitfall: stays-broken
    mended-by: [parallel, parallel-again, delete-the-pod]
    kinds: StatefulSet
    when: >-
      object.spec.podManagementPolicy == 'OrderedReady' && object.spec.updateStrategy.type == 'RollingUpdate'
      && object.spec.replicas > 0 && has(object.pod)
    at: object.spec.podManagementPolicy
    message: >-
      If an update leaves a pod of `${{ object.metadata.name }}` unready, neither a rollback nor a mended release
      replaces that pod.
    fix: >-
      Delete the broken pod after the rollback. A new StatefulSet whose pods need no order can have
      `podManagementPolicy: Parallel`.
    patch: {object.spec.podManagementPolicy: Parallel}

  - name: policy-changed
    severity: error
    pitfall: parallel-afterwards
    mended-by: delete-the-pod
    kinds: StatefulSet
    when: >-
      object.spec.podManagementPolicy != oldObject.spec.podManagementPolicy
      && has(object.pod) && !('helm.sh/hook' in object.metadata.annotations)
    at: object.spec.podManagementPolicy
    message: >-
      The `podManagementPolicy` of `${{ object.metadata.name }}` changes to ${{ object.spec.podManagementPolicy }}. It
      is immutable, so the API server refuses the whole update.
    fix: >-
      Keep ${{ oldObject.spec.podManagementPolicy }}, or first run
      `kubectl delete statefulset ${{ object.metadata.name }} --cascade=orphan`.
    patch:
      object.spec.podManagementPolicy: ${{ oldObject.spec.podManagementPolicy }}
