# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Required anti-affinity does nothing when no node has its topology key
tags: [scheduling]
level: intermediate
highlight: [podAntiAffinity, topologySpreadConstraints, strategy]
symptoms:
  - didn't match pod anti-affinity rules
keywords: >-
  replicas on the same node, together, colocated, one machine, host; hard rule to keep apart is ignored;
  podAntiAffinity not working, not respected, high availability;
  requiredduringschedulingignoredduringexecution labelselector matchexpressions landed placed stacked packed
  separate distribute colocation ha redundancy placement violated honored single worker vm wide ended
  antiaffinity
about: |
  **What you see.** Two replicas have *required* pod anti-affinity, and both run on one node. When that
  node fails the service is down until they have moved. Once it is back, the next deploy puts both on
  it again. There is no error, warning or event.

  **Why.** The rule's `topologyKey` is `topology.kubernetes.io/hostname`. It looks like its neighbours
  `topology.kubernetes.io/zone` and `region`, but no node has that label. Anti-affinity keeps pods out
  of nodes that share the label's value, and a node without the label shares it with none. On idle,
  equal nodes the scheduler tends to spread replicas anyway, which hides the fault until one node
  scores better than the rest.

  **What to do.** Use `kubernetes.io/hostname`, and check any key with `kubectl get nodes -L KEY`. A rule
  that works has a price: with as many replicas as nodes, a rolling update has no node for its extra
  pod. Allow `maxUnavailable: 1` or, from 1.31, use `matchLabelKeys: [pod-template-hash]` from the start.
  The admission plugin `LimitPodHardAntiAffinityTopology` refuses every other key, a right one for zones too.
sources:
  - https://kubernetes.io/docs/concepts/scheduling-eviction/assign-pod-node/#inter-pod-affinity-and-anti-affinity
  - https://kubernetes.io/docs/reference/access-authn-authz/admission-controllers/#limitpodhardantiaffinitytopology

needs: {workers: 3, pod-security: baseline}

watch:
  deployment: deployment/runner
  pods: pods -l app=runner

define:
  favourite: workers[2]
  serving: pods.filter(p, ready(p))
  nodes_used: serving.map(p, p.spec.nodeName).distinct()
  together: size(nodes_used) < size(serving)
  outage: size(serving) == 0
  unschedulable: pods.filter(p, condition(p, 'PodScheduled').reason == 'Unschedulable')
  deadlocked: >-
    size(serving) == size(workers) && serving.all(p, p.metadata.name in before)
    && unschedulable.exists(p, condition(p, 'PodScheduled').message.contains('anti-affinity'))
  all_replaced: size(serving) == size(workers) && !serving.exists(p, p.metadata.name in before)
  rule: deployment.spec.template.spec.affinity.podAntiAffinity.requiredDuringSchedulingIgnoredDuringExecution[0]

x-steps:
  - &wrong-key
    kubectl: apply -f -
    stdin-file: ../../manifests/anti-affinity/wrong-key.yaml
    replace: {roomy-node: "${{ favourite }}"}
  - &right-key
    <<: *wrong-key
    stdin-file: ../../manifests/anti-affinity/right-key.yaml
  - &zone-key
    <<: *right-key
    replace:
      roomy-node: ${{ favourite }}
      "topologyKey: kubernetes.io/hostname": "topologyKey: topology.kubernetes.io/zone"
  - &refused
    eventually: condition(deployment, 'ReplicaFailure').message.contains('only key kubernetes.io/hostname is allowed')
    say: kubectl takes the Deployment, but its pods are refused, and its status says why.
  - &both-ready
    eventually: size(serving) == 2
    within: 3m
    say: Both replicas are ready.
  - &one-per-node
    kubectl: apply -f -
    stdin-file: ../../manifests/anti-affinity/right-key.yaml
    replace: &as-many-as-nodes {"replicas: 2": "replicas: ${{ size(workers) }}"}
    say: The right key, and as many replicas as there are nodes.
  - &per-revision
    kubectl: apply -f -
    stdin-file: ../../manifests/anti-affinity/per-revision.yaml
    replace: *as-many-as-nodes
  - &nodes-full
    steps:
      - eventually: size(nodes_used) == size(workers)
        within: 3m
        say: Every node has its replica.
      - let: {before: "pods.map(p, p.metadata.name)"}
  - &restart
    kubectl: rollout restart deployment/runner
    say: A rolling update, as for any new release.
  - &deadlock
    steps:
      - eventually: deadlocked
        say: The new pod is Unschedulable, since each node has an old one.
      - consistently: deadlocked
        for: 5s
        say: And no old pod may go until the new one is ready.
  - &completes
    steps:
      - eventually: all_replaced && rolledOut(deployment)
        within: 5m
        say: The rollout completes.
      - expect: "!deadlocked && !together"
        say: Each replica still has a node to itself.

cases:
  - name: wrong-key
    title: Both replicas land on one node
    role: pitfall
    steps:
      - <<: *wrong-key
        ask: The scheduler likes ${{ favourite }} best, but anti-affinity is required. Where do the two replicas go?
      - *both-ready
      - expect: together && nodes_used == [favourite]
        say: Both run on ${{ favourite }}. The rule forbade nothing.
      - kubectl: get nodes -L topology.kubernetes.io/hostname -L kubernetes.io/hostname
        say: Here is why. Of these two labels, the one in the rule is empty on every node.
      - kubectl: get nodes --selector ${{ rule.topologyKey }} -o name
        as: labelled
      - expect: labelled.stdout == ''
        say: No node has the label that the rule names.

  - name: right-key
    title: With kubernetes.io/hostname the replicas keep apart
    role: fix
    steps:
      - <<: *right-key
        say: The same manifest and the same favourite node. Only the key differs.
      - *both-ready
      - expect: "!together && favourite in nodes_used"
        say: One replica gets ${{ favourite }}, and the other has to go elsewhere.

  - name: admission-plugin
    title: An admission plugin refuses the wrong key on the first deploy
    role: fix
    cluster: &limited {admission-plugins: [LimitPodHardAntiAffinityTopology]}
    steps:
      - <<: *wrong-key
        ask: This API server runs LimitPodHardAntiAffinityTopology. Does the mistake still pass in silence?
      - *refused
      - expect: "!together && size(pods) == 0"
        say: No replica runs under a rule that does nothing.
      - <<: *right-key
        say: We mend the key.
      - *both-ready
      - expect: "!together"
        say: Each has a node to itself.

  - name: admission-plugin-refuses-zones
    title: The same plugin refuses a right rule for zones
    role: caveat
    cluster: *limited
    steps:
      - <<: *zone-key
        ask: topology.kubernetes.io/zone is a well-known label. Does the plugin let it pass?
      - *refused

  - name: real-zones
    title: With zones, the replicas keep to different zones
    role: fix
    cluster: {zones: [a, b, b]}
    watch: {zoned: nodes -l topology.kubernetes.io/zone}
    define:
      zones_used: >-
        zoned.filter(n, n.metadata.name in nodes_used)
        .map(n, n.metadata.labels['topology.kubernetes.io/zone']).distinct()
    steps:
      - <<: *zone-key
        say: The first worker is in zone a, and the other two are in zone b.
      - *both-ready
      - expect: "!together && zones_used == ['a', 'b']"
        say: Each replica has a zone to itself.
      - kubectl: scale deployment/runner --replicas=3
        ask: A worker is still empty. Does a third replica go there?
      - eventually: size(serving) == 2 && unschedulable.exists(p, condition(p, 'PodScheduled').message.contains('anti-affinity'))
        say: No. Its zone has a replica, so the rule allows as many replicas as there are zones.

  - name: node-lost
    title: One lost node is an outage, and the next deploy sets it up again
    role: pitfall
    # Earlier controllers may fail to evict pods from a lost node: kubernetes/kubernetes#94183.
    versions: ">=1.21"
    watch: &the-node
      node: node/${{ workers[2] }}
    steps:
      - &lose-both
        steps:
          - <<: *wrong-key
            replace: {roomy-node: "${{ favourite }}", "tolerationSeconds: 300": "tolerationSeconds: 3"}
            say: These pods leave a lost node after three seconds, instead of five minutes.
          - *both-ready
          - expect: together && nodes_used == [favourite]
            say: Both are on ${{ favourite }}.
          - node: {freeze: "${{ favourite }}"}
            as: cut
            ask: We run two replicas to survive this. ${{ favourite }} loses power. How many stay ready?
          - eventually: outage
            since: cut
            within: 2m
            as: down
            say: None, as Kubernetes finds when it misses the node's heartbeats.
      - eventually: &elsewhere size(serving) == 2 && !(favourite in nodes_used)
        within: 3m
        as: moved
        say: They are replaced on other nodes. With the default tolerations that takes five minutes more.
      - measure: {noticed after: down.at - cut.ended, moved after: moved.at - cut.ended}
      - &together-again
        steps:
          - node: {thaw: "${{ favourite }}"}
          - eventually: ready(node) && !node.spec.?taints.orValue([]).exists(t, t.key.startsWith('node.kubernetes.io/'))
            say: The node is back, and takes pods again.
          - kubectl: rollout restart deployment/runner
            ask: The replicas have moved away. Where does the next deploy put them?
          - kubectl: rollout status deployment/runner
            within: 3m
          - expect: together && nodes_used == [favourite]
            say: Together on ${{ favourite }}, ready for the next outage.

  - name: node-lost-moved-by-hand
    title: The same outage before 1.21, where eviction cannot be relied on
    role: pitfall
    versions: "<1.21"
    watch: *the-node
    steps:
      - *lose-both
      - eventually: node.spec.taints.exists(t, t.key == 'node.kubernetes.io/unreachable')
        say: The node takes no new pods.
      - kubectl: delete pods --field-selector spec.nodeName=${{ favourite }} --wait=false
        say: This version may leave the pods there for good, so we delete them ourselves.
      - eventually: *elsewhere
        within: 3m
        say: They are replaced on other nodes.
      - *together-again

  - name: node-lost-right-key
    title: One replica serves on when a node is lost
    role: fix
    steps:
      - *right-key
      - *both-ready
      - expect: "!together && favourite in nodes_used"
        say: Only one of them is on ${{ favourite }}.
      - let: {survivor: "serving.filter(p, p.spec.nodeName != favourite)[0]"}
      - node: {freeze: "${{ favourite }}"}
        say: The same power cut on ${{ favourite }}.
      - eventually: "!(favourite in nodes_used)"
        within: 2m
        say: Kubernetes notices that the replica there is lost.
      - expect: >-
          !outage && serving.exists(p, p.metadata.uid == survivor.metadata.uid
          && condition(p, 'Ready') == condition(survivor, 'Ready'))
        say: The other one is ready, and has been all along.
      - node: {thaw: "${{ favourite }}"}

  - name: no-room-to-surge
    title: With a replica on every node, a rolling update hangs
    role: caveat
    steps:
      - *one-per-node
      - *nodes-full
      - kubectl: rollout restart deployment/runner
        ask: A rolling update starts one extra pod. Which node takes it?
      - *deadlock

  - name: max-unavailable
    title: maxUnavailable makes room
    role: fix
    steps:
      - *one-per-node
      - *nodes-full
      - *restart
      - eventually: deadlocked
        say: The update hangs, as before.
      - kubectl: patch deployment runner -p '{"spec":{"strategy":{"rollingUpdate":{"maxUnavailable":1}}}}'
        say: Now an old pod may go first, and leave its node to a new one.
      - *completes

  - name: match-label-keys
    title: matchLabelKeys lets a new pod join an old one
    role: fix
    versions: ">=1.31"
    steps:
      - <<: *per-revision
        say: With matchLabelKeys, a pod avoids only the pods of its own revision.
      - *nodes-full
      - *restart
      - *completes

  - name: match-label-keys-too-late
    title: Adding matchLabelKeys to a running Deployment hangs all the same
    role: caveat
    versions: ">=1.31"
    steps:
      - *one-per-node
      - *nodes-full
      - <<: *per-revision
        ask: We add matchLabelKeys, so the new pods no longer mind the old ones. Is that enough?
      - expect: rule.matchLabelKeys == ['pod-template-hash']
        say: The new rule is in the template.
      - <<: *deadlock
        say: Anti-affinity works both ways, and the old pods still have the old rule.

  - name: match-label-keys-too-old
    title: Before 1.31, matchLabelKeys is refused or dropped
    role: caveat
    versions: "<1.31"
    steps:
      - <<: *per-revision
        may-fail: true
        as: strict
        say: We try matchLabelKeys on an older cluster.
      - expect: "version.minor >= 29 ? strict.code == 0 : strict.stderr.matches('unknown field .*matchLabelKeys')"
        say: Before 1.29 the field is unknown. On 1.29 and 1.30 it is accepted, behind a feature gate that is off.
      - record: {refused: strict.code != 0}
      - <<: *per-revision
        kubectl: apply --validate=false -f -
        ask: Without validation, every version takes the manifest. Is the field there when we read it back?
      - expect: "!('matchLabelKeys' in rule)"
        say: It was dropped without a word.
      - *nodes-full
      - *restart
      - *deadlock

  - name: spread-fails-closed
    title: A spread constraint with the wrong key schedules nothing
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/anti-affinity/spread.yaml
        ask: The same mistaken key, in a topology spread constraint. Is it ignored here too?
      - eventually: >-
          size(unschedulable) == 2
          && unschedulable.all(p, condition(p, 'PodScheduled').message.contains('missing required label'))
        say: The opposite. A node without the label is ruled out, and the scheduler says so.
      - consistently: outage
        for: 3s
        say: Nothing runs, but you learn of the mistake on the first deploy.
