detect:
  - name: selector
    severity: warning
    versions: ">=1.24"
    pitfall: old-label
    mended-by: both-names
    kinds: Workload
    define:
      <<: &roles
        master: "'node-role.kubernetes.io/master'"
        control_plane: "'node-role.kubernetes.io/control-plane'"
        terms: >-
          pod.spec.affinity.?nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.orValue([])
        # The roles that the pod cannot do without. Of the terms, any one will do.
        required: >-
          [master, control_plane].filter(role, role in pod.spec.nodeSelector || (size(terms) > 0 && terms.all(t,
          t.?matchExpressions.orValue([]).exists(e, e.key == role && e.operator in ['In', 'Exists']))))
        tolerated: >-
          pod.spec.tolerations.filter(t, t.?effect.orValue('') in ['', 'NoSchedule']).map(t, t.?key.orValue(''))
        gets_in: control_plane in tolerated || '' in tolerated
        toleration: "{'key': control_plane, 'operator': 'Exists', 'effect': 'NoSchedule'}"
      by_selector: master in pod.spec.nodeSelector
      field: >-
        by_selector ? 'nodeSelector'
        : 'affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms'
      renamed: >-
        by_selector ? dyn(pod.spec.nodeSelector.filter(k, k != control_plane).transformMapEntry(i, k,
        k == master ? {control_plane: ''} : {k: pod.spec.nodeSelector[k]}))
        : dyn(terms.map(t, t.transformMap(part, all, all.map(e,
        e.key == master ? {'key': control_plane, 'operator': e.operator == 'In' ? 'Exists' : e.operator} : e))))
    when: (size(pod.spec.nodeSelector) > 0 || size(pod.spec.affinity) > 0) && master in required
    at: pod.spec.${{ field }}
    message: >-
      `${{ object.metadata.name }}` asks for a node with the label `${{ master }}`, which kubeadm removed in 1.24.
      Unless your cluster still sets it,
      ${{ object.kind == 'DaemonSet' ? 'it gets no pods' : 'its pods stay Pending' }}.
    fix: >-
      Select `${{ control_plane }}`${{ gets_in ? '' : ', and tolerate the taint of that name' }}.
    patch:
      pod.spec.${{ field }}: ${{ renamed }}
      pod.spec.tolerations: "${{ pod.spec.tolerations + (gets_in ? [] : [toleration]) }}"
    proof: &placement
      keep: [placement]
      needs: {features: [kubeadm]}
      watch:
        pods: pods
        daemons: daemonsets
        planes: nodes -l node-role.kubernetes.io/control-plane
      may-stay-empty: [pods, daemons]
      define:
        placed: pods.exists(p, planes.exists(n, n.metadata.name == p.spec.?nodeName.orValue('')))
        turned_away: >-
          pods.exists(p, condition(p, 'PodScheduled').reason == 'Unschedulable')
          || daemons.exists(d, d.status.?observedGeneration.orValue(0) > 0 && d.status.desiredNumberScheduled == 0)
      setup:
        - kubectl: apply -f ${{ manifest }}
        - kubectl: create job trial --from=${{ target }}
          may-fail: true
        - eventually: placed || turned_away
      pitfall:
        - expect: turned_away && !placed
          say: No node takes the pod.
      fix:
        - eventually: placed
          say: The pod is on the control plane.

  - name: toleration
    severity: warning
    # Such a pod can still run on a worker.
    note-when: "!(control_plane in required) && object.kind != 'DaemonSet'"
    versions: ">=1.24"
    pitfall: new-label-old-toleration
    mended-by: both-names
    kinds: Workload
    define: *roles
    when: size(pod.spec.tolerations) > 0 && master in tolerated && !gets_in && !(master in required)
    at: pod.spec.tolerations
    message: >-
      `${{ object.metadata.name }}` tolerates `${{ master }}`, but from 1.24 kubeadm taints the control plane with
      `${{ control_plane }}`. Where it has that taint, no pod gets onto
      it${{ control_plane in required ? ', and they may run nowhere else' : '' }}.
    fix: Tolerate `${{ control_plane }}` as well.
    patch:
      pod.spec.tolerations[${{ size(pod.spec.tolerations) }}]: ${{ toleration }}
    proof:
      <<: *placement
      change:
        pod.spec.nodeSelector['node-role.kubernetes.io/control-plane']: ""
