detect:
  - name: changed
    severity: error
    pitfall: update-refused
    mended-by: [template-only, create-again]
    kinds: [Deployment, StatefulSet, DaemonSet, ReplicaSet]
    define:
      now: object.spec.selector.?matchLabels.orValue({})
      before: oldObject.spec.selector.?matchLabels.orValue({})
      keys: >-
        (now.map(k, k) + before.map(k, k)).distinct()
        .filter(k, !(k in now && k in before && now[k] == before[k])).sort()
      # Helm, Argo CD or Flux is told to delete it and create it again.
      recreated: >-
        object.metadata.annotations.exists(k, v, k in ['helm.sh/hook', 'argocd.argoproj.io/hook']
        || (k == 'argocd.argoproj.io/sync-options' && v.contains('Force=true'))
        || (k == 'kustomize.toolkit.fluxcd.io/force' && v in ['enabled', 'Enabled']))
    when: >-
      object.spec.selector != oldObject.spec.selector && object.apiVersion == 'apps/v1' && !recreated
      && (size(keys) > 0
      || object.spec.selector.?matchExpressions.orValue([]) != oldObject.spec.selector.?matchExpressions.orValue([]))
    at: object.spec.selector
    message: >-
      The selector of `${{ object.metadata.name }}` changes in
      `${{ size(keys) > 0 ? keys.join('`, `') : 'matchExpressions' }}`. It is immutable, so the API server refuses the
      whole update.
    fix: >-
      Keep the old selector, and its labels on the pods. If it must change, delete the ${{ object.kind }} and create it
      again, which stops its pods.
    patch:
      object.spec.selector: ${{ oldObject.spec.selector }}
      pod.metadata.labels: >-
        ${{ (pod.metadata.labels.map(k, k) + before.map(k, k)).distinct()
        .transformMapEntry(i, k, {k: k in before ? before[k] : pod.metadata.labels[k]}) }}
    proof:
      # A StatefulSet's other immutable fields would be refused in the same words.
      change:
        object.spec.volumeClaimTemplates: null
        object.spec.podManagementPolicy: null
        object.spec.serviceName: null
      setup:
        - kubectl: apply -f ${{ old }} -o jsonpath={.metadata.uid}
          as: created
      pitfall:
        - kubectl: apply -f ${{ manifest }}
          fails: (?s)spec.selector.*immutable|updates to statefulset spec .* are forbidden
          say: The API server refuses the update.
      fix:
        - kubectl: apply -f ${{ manifest }} -o jsonpath={.metadata.uid}
          as: updated
        - expect: updated.stdout == created.stdout
          say: With the old selector, the same object is updated.
