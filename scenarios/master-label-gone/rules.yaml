# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: selector
    severity: warning
    versions: ">=1.24"
    pitfall: old-label
    mended-by: both-names
    kinds: Workload
    vars: &names
      master: node-role.kubernetes.io/master
      control_plane: &control-plane node-role.kubernetes.io/control-plane
      toleration: {key: *control-plane, operator: Exists, effect: NoSchedule}
      terms: affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms
    define:
      <<: &roles
        terms: >-
          pod.spec.affinity.?nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.orValue([])
        # The roles that the pod cannot do without. Of the terms, any one will do.
        required: >-
          [vars.master, vars.control_plane].filter(role, role in pod.spec.nodeSelector || (size(terms) > 0
          && terms.all(t, t.?matchExpressions.orValue([]).exists(e, e.key == role && e.operator in ['In', 'Exists']))))
        tolerated: >-
          pod.spec.tolerations.filter(t, t.?effect.orValue('') in ['', 'NoSchedule']).map(t, t.?key.orValue(''))
        gets_in: vars.control_plane in tolerated || '' in tolerated
      by_selector: vars.master in pod.spec.nodeSelector
      field: "by_selector ? 'nodeSelector' : vars.terms"
      renamed: >-
        by_selector
        ? dyn(merged(pod.spec.nodeSelector.transformMap(k, v, k != vars.master, v), {vars.control_plane: ''}))
        : dyn(terms.map(t, t.transformMap(part, all, all.map(e, e.key != vars.master ? e
        : {'key': vars.control_plane, 'operator': e.operator == 'In' ? 'Exists' : e.operator}))))
    when: (size(pod.spec.nodeSelector) > 0 || size(pod.spec.affinity) > 0) && vars.master in required
    at: pod.spec.${{ field }}
    message: >-
      `${{ object.metadata.name }}` asks for a node with the label `${{ vars.master }}`, which kubeadm removed in 1.24.
      Unless your cluster still sets it,
      ${{ object.kind == 'DaemonSet' ? 'it gets no pods' : 'its pods stay Pending' }}.
    fix: >-
      Select `${{ vars.control_plane }}`${{ gets_in ? '' : ', and tolerate the taint of that name' }}.
    patch:
      pod.spec.${{ field }}: ${{ renamed }}
      pod.spec.tolerations: "${{ pod.spec.tolerations + (gets_in ? [] : [vars.toleration]) }}"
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
    note-when: "!(vars.control_plane in required) && object.kind != 'DaemonSet'"
    versions: ">=1.24"
    pitfall: new-label-old-toleration
    mended-by: both-names
    kinds: Workload
    vars: *names
    define: *roles
    when: size(pod.spec.tolerations) > 0 && vars.master in tolerated && !gets_in && !(vars.master in required)
    at: pod.spec.tolerations
    message: >-
      `${{ object.metadata.name }}` tolerates `${{ vars.master }}`, but from 1.24 kubeadm taints the control plane with
      `${{ vars.control_plane }}`. Where it has that taint, no pod gets onto
      it${{ vars.control_plane in required ? ', and they may run nowhere else' : '' }}.
    fix: Tolerate `${{ vars.control_plane }}` as well.
    safety: safe
    patch:
      pod.spec.tolerations[${{ size(pod.spec.tolerations) }}]: ${{ vars.toleration }}
    proof:
      <<: *placement
      change:
        pod.spec.nodeSelector['node-role.kubernetes.io/control-plane']: ""

near-misses:
  - title: the old label in a node selector
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: agent}
        spec: {containers: &one [{name: a}], nodeSelector: {node-role.kubernetes.io/master: ""}}
    finds: [selector warning agent]
  - title: 1.23 still has it
    k8s: "1.23"
    objects: [*pod]
    finds: []
  - title: the old label in a required affinity
    objects:
      - <<: *pod
        spec:
          containers: *one
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms: [&old {matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]
    finds: [selector warning agent]
  - title: either label will do
    objects:
      - <<: *pod
        spec:
          containers: *one
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - *old
                  - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
    finds: []
  - title: a DaemonSet tolerates only the old taint
    objects:
      - apiVersion: apps/v1
        kind: DaemonSet
        metadata: {name: agent}
        spec: {template: {spec: &spec {containers: *one, tolerations: [&master {key: node-role.kubernetes.io/master}]}}}
    finds: [toleration warning agent]
  - title: a pod that may run on a worker
    objects: [{<<: *pod, spec: *spec}]
    finds: [toleration note agent]
  - title: it tolerates every taint
    objects: [{<<: *pod, spec: {containers: *one, tolerations: [*master, {operator: Exists}]}}]
    finds: []
