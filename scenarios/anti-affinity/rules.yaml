# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
    safety: safe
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
      steps: object.spec.strategy.rollingUpdate
      keeps_apart: >-
        pod.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution.exists(term,
        term.?topologyKey.orValue('') == 'kubernetes.io/hostname' && has(term.labelSelector)
        && !(version.minor >= 31 && 'pod-template-hash' in term.?matchLabelKeys.orValue([]))
        && (size(term.?namespaces.orValue([])) == 0 || object.metadata.?namespace.orValue('') in term.namespaces)
        && selects(term.labelSelector, pod.metadata.labels))
    when: >-
      keeps_apart && object.spec.replicas > 0 && roundDown(steps.maxUnavailable, object.spec.replicas) == 0
      && roundUp(steps.maxSurge, object.spec.replicas) > 0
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

near-misses:
  - title: a key that no node has
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 2
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: topology.kubernetes.io/hostname}
    finds: [wrong-key warning web]
  - title: a node in the files has it
    objects:
      - *web
      - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {topology.kubernetes.io/hostname: a}}}
    finds: []
  - title: preferences, of which two have wrong keys
    objects:
      - <<: *web
        spec:
          replicas: 2
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  preferredDuringSchedulingIgnoredDuringExecution:
                    - podAffinityTerm: {topologyKey: kubernetes.io/zone}
                    - podAffinityTerm: {topologyKey: zone}
                    - podAffinityTerm: {topologyKey: topology.kubernetes.io/zone}
                    - podAffinityTerm: {topologyKey: failure-domain.beta.kubernetes.io/zone}
                    - podAffinityTerm: {topologyKey: topology.gke.io/zone}
                    - podAffinityTerm: {topologyKey: topology.kubernetes.io/rack}
    finds: [wrong-key warning web, wrong-key note web]
  - title: spread constraints, of which one has a wrong key
    objects:
      - <<: *web
        spec:
          template:
            spec:
              containers: []
              topologySpreadConstraints: [{topologyKey: kubernetes.io/host}, {topologyKey: kubernetes.io/hostname}]
    finds: [wrong-spread-key warning web]
  - title: a quarter of three replicas is none
    objects:
      - <<: *web
        spec:
          replicas: 3
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    finds: [no-room-to-surge warning web]
  - title: a quarter of four is one
    objects:
      - <<: *web
        spec:
          replicas: 4
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    finds: []
  - title: without surge an old pod goes first
    objects:
      - <<: *web
        spec:
          strategy: {rollingUpdate: {maxSurge: 0}}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
    finds: []
  - title: one replica, chosen by an expression
    objects:
      - <<: *web
        spec:
          replicas: 1
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: kubernetes.io/hostname
                      labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
    finds: [no-room-to-surge note web]
  - title: it keeps away from other pods
    objects:
      - <<: *web
        spec:
          replicas: 2
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: kubernetes.io/hostname
                      labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}
    finds: []
  - title: each revision keeps apart by itself
    objects:
      - &revisions
        <<: *web
        spec:
          replicas: 2
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: []
              affinity:
                podAntiAffinity:
                  requiredDuringSchedulingIgnoredDuringExecution:
                    - topologyKey: kubernetes.io/hostname
                      labelSelector: {matchLabels: {app: web}}
                      matchLabelKeys: [pod-template-hash]
    finds: []
  - {title: which it cannot before 1.31, k8s: "1.30", objects: [*revisions], finds: [no-room-to-surge warning web]}
