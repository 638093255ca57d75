detect:
  - name: wrong-key
    severity: warning
    # People do give their nodes labels such as `zone`.
    note-when: &no-domain "!key.contains('/')"
    pitfall: wrong-key
    mended-by: right-key
    each: >-
      cel.bind(all, pod.spec.affinity.podAntiAffinity,
      all.?requiredDuringSchedulingIgnoredDuringExecution.orValue([]).transformList(i, term,
      {'term': term, 'at': 'requiredDuringSchedulingIgnoredDuringExecution[' + string(i) + ']'})
      + all.?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).transformList(i, it,
      {'term': it.?podAffinityTerm.orValue({}),
      'at': 'preferredDuringSchedulingIgnoredDuringExecution[' + string(i) + '].podAffinityTerm'}))
    define:
      key: item.term.topologyKey
      meant: &meant >-
        key.matches('(?i)zones?$') ? 'topology.kubernetes.io/zone'
        : key.matches('(?i)region$') ? 'topology.kubernetes.io/region' : 'kubernetes.io/hostname'
      # It looks like one of Kubernetes' own labels, and is none.
      mistaken: &mistaken >-
        key != meant && !key.matches(r'^failure-domain\.beta\.kubernetes\.io/(zone|region)$')
        && key.matches(r'(?i)^(([a-z.-]+\.)?(kubernetes|k8s)\.io/)?(host(-?name)?|node(-?name)?|zones?|region)$')
        && !objects.Node.exists(name, node, key in node.metadata.labels)
    when: mistaken
    at: pod.spec.affinity.podAntiAffinity.${{ item.at }}.topologyKey
    message: >-
      Kubernetes gives no node the label `${{ key }}`. Unless you have, this anti-affinity does nothing, and the pods
      of `${{ object.metadata.name }}` can all land on one node.
    fix: &use-the-key "Set `topologyKey: ${{ meant }}`."
    patch:
      pod.spec.affinity.podAntiAffinity.${{ item.at }}.topologyKey: ${{ meant }}
    proof:
      vars:
        is_required: item.at.startsWith('required')
        is_about_nodes: meant == 'kubernetes.io/hostname'
      change:
        object.spec.replicas: 2
        object.spec.volumeClaimTemplates: null
        pod.spec.topologySpreadConstraints: null
        pod.spec.nodeSelector: {kubernetes.io/os: linux}
      watch: {pods: pods}
      define: &no-room
        turned_away: >-
          pods.exists(p, condition(p, 'PodScheduled').reason == 'Unschedulable'
          && condition(p, 'PodScheduled').message.contains('anti-affinity'))
      setup:
        # One node can show neither a preference nor a zone.
        - expect: is_required && is_about_nodes
        - &on-one-node
          kubectl: apply -f -
          stdin-file: ${{ manifest }}
          replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"}
        - eventually: turned_away || size(pods.filter(p, has(p.spec.nodeName))) == 2
      pitfall:
        - expect: size(pods) == 2 && pods.all(p, p.spec.?nodeName.orValue('') == workers[0])
          say: Offered one node, both replicas take it, in spite of the required anti-affinity.
      fix:
        - expect: turned_away
          say: The scheduler keeps the second replica off the first one's node.

  - name: wrong-spread-key
    severity: warning
    note-when: *no-domain
    pitfall: spread-fails-closed
    mended-by: right-key
    each: pod.spec.topologySpreadConstraints
    define:
      key: item.topologyKey
      meant: *meant
      mistaken: *mistaken
    when: mistaken
    at: pod.spec.topologySpreadConstraints[${{ index }}].topologyKey
    message: >-
      Kubernetes gives no node the label `${{ key }}`. Unless you have, the pods of `${{ object.metadata.name }}`
      ${{ item.?whenUnsatisfiable.orValue('') == 'ScheduleAnyway' ? 'are not spread' : 'all stay Pending' }}.
    fix: *use-the-key
    patch:
      pod.spec.topologySpreadConstraints[${{ index }}].topologyKey: ${{ meant }}

  - name: no-room-to-surge
    severity: warning
    # Few clusters have a single node.
    note-when: object.spec.replicas == 1
    pitfall: no-room-to-surge
    mended-by: [max-unavailable, match-label-keys]
    kinds: Deployment
    define:
      labels: pod.metadata.labels
      steps: object.spec.strategy.rollingUpdate
      may_stop: >-
        type(steps.maxUnavailable) == int ? steps.maxUnavailable
        : int(steps.maxUnavailable.replace('%', '')) * object.spec.replicas / 100
      keeps_apart: >-
        pod.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.exists(term,
        term.?topologyKey.orValue('') == 'kubernetes.io/hostname' && has(term.labelSelector)
        && !(version.minor >= 31 && 'pod-template-hash' in term.?matchLabelKeys.orValue([]))
        && (size(term.?namespaces.orValue([])) == 0 || object.metadata.?namespace.orValue('') in term.namespaces)
        && term.labelSelector.?matchLabels.orValue({}).all(k, v, k in labels && labels[k] == v)
        && term.labelSelector.?matchExpressions.orValue([]).all(e,
        (e.operator in ['In', 'Exists'])
        == (e.key in labels && (e.operator.contains('Exist') || labels[e.key] in e.values))))
    when: keeps_apart && object.spec.replicas > 0 && may_stop == 0 && !(string(steps.maxSurge) in ['0', '0%'])
    at: pod.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution
    message: >-
      The pods of `${{ object.metadata.name }}` may not share a node, and an update starts a new one before it stops
      any. If fewer than ${{ object.spec.replicas + 1 }} nodes can take them, the rollout hangs.
    fix: "Set `strategy.rollingUpdate.maxUnavailable: 1`."
    patch:
      object.spec.strategy.rollingUpdate.maxUnavailable: 1
    proof:
      change:
        object.spec.replicas: 1
        pod.spec.topologySpreadConstraints: null
        pod.spec.nodeSelector: {kubernetes.io/os: linux}
      watch:
        workload: deployment/${{ name }}
        pods: pods
      define: *no-room
      setup:
        - *on-one-node
        - eventually: rolledOut(workload) && size(pods) == 1
        - let: {first: "pods[0].metadata.uid"}
        - kubectl: rollout restart ${{ target }}
      pitfall:
        - eventually: turned_away
          say: With a replica on every node that it may use, an update's new pod finds no node.
        - expect: pods.exists(p, p.metadata.uid == first && ready(p)) && !rolledOut(workload)
          say: The old pod stays, and waits for the new one.
      fix:
        - eventually: rolledOut(workload) && pods.exists(p, p.metadata.uid != first && ready(p))
          say: The old pod makes room, and the update completes.
