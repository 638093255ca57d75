# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Topology spread counts a tainted node that no pod can use
tags: [scheduling]
level: advanced
highlight: [topologySpreadConstraints, nodeAffinity]
symptoms:
  - didn't match pod topology spread constraints
keywords: >-
  replicas balanced evenly over workers or zones, only one lands on each and the rest wait; FailedScheduling;
  topologySpreadConstraints; cordoned, tainted, master node counted; whenunsatisfiable donotschedule
  topologykey nodeaffinitypolicy mindomains untolerated noschedule unschedulable az availability distribute
  domain scale third capacity gpu dedicated karpenter drained preemption
about: |
  Four replicas are to be spread over three nodes, of which one is tainted. Two start, and two stay
  Pending, though both usable nodes are nearly idle.

  The scheduler measures skew against the emptiest node, and by default it counts nodes whose
  taints the pod does not tolerate. The tainted node stays at zero for ever, so with `maxSkew: 1`
  no other node may hold more than one pod. A tainted control plane has the same effect.

  From 1.26, add `nodeTaintsPolicy: Honor` to the constraint. An older cluster refuses that field
  or drops it. On any version, exclude the node by node affinity, which the count does respect.
sources: [https://github.com/kubernetes/kubernetes/issues/107464]
needs: {workers: 3, alone: true, pod-security: baseline}
watch:
  pods: pods -l app=web
define:
  placed: pods.filter(p, has(p.spec.nodeName)).map(p, p.spec.nodeName)
  turned_away: pods.filter(p, condition(p, 'PodScheduled').message.contains('topology spread constraints'))
  all_placed: size(placed) == 4
  usable_nodes: "[workers[0], workers[1]]"

# The scheduler sees these changes in order, so the third node never looks usable to it.
x-pool: &make-the-pool
  steps:
    - kubectl: taint node ${{ workers[2] }} example.com/dedicated=batch:NoSchedule
      say: The pool has three nodes. One is set aside for batch work, by a taint and a label.
    - kubectl: label node ${{ workers[2] }} example.com/dedicated=batch example.com/pool=main
    - kubectl: label node ${{ workers[0] }} ${{ workers[1] }} example.com/pool=main
x-undo: &undo-the-pool
  - kubectl: label node ${{ workers[0] }} ${{ workers[1] }} ${{ workers[2] }} example.com/pool- example.com/dedicated-
  - kubectl: taint node ${{ workers[2] }} example.com/dedicated-
x-stuck: &two-stay-pending
  steps:
    - eventually: size(placed) == 2 && size(turned_away) == 2
      ask: Four replicas, and two nodes with room to spare. How many are scheduled?
      say: Two pods are scheduled. The spread constraint turns the other two away.
    - consistently: "!all_placed && size(placed) == 2"
      for: 2s
      say: They stay Pending.
    - expect: placed.sort() == usable_nodes.sort()
      say: One pod on each usable node. A second would be two more than the tainted node has.
x-spread: &two-on-each
  steps:
    - eventually: all_placed
      say: All four pods are scheduled.
    - expect: usable_nodes.all(node, size(placed.filter(n, n == node)) == 2)
      say: Each usable node has two.

cases:
  - name: two-stay-pending
    title: Two of four replicas find no node
    role: pitfall
    steps:
      - *make-the-pool
      - kubectl: apply -f ../../manifests/spread-tainted-node/spread.yaml
      - *two-stay-pending
    cleanup: *undo-the-pool

  - name: server-support
    title: The API server keeps nodeTaintsPolicy from 1.26
    needs: {workers: 0, alone: false}
    steps:
      - kubectl: >-
          create -f ../../manifests/spread-tainted-node/honor-taints.yaml --dry-run=server
          -o jsonpath={.spec.template.spec.topologySpreadConstraints[0].nodeTaintsPolicy}
        may-fail: true
        as: tried
      - record:
          nodeTaintsPolicy: "tried.code != 0 ? 'refused' : tried.stdout == '' ? 'dropped' : 'kept'"
      - expect: tried.code == 0 || tried.stderr.contains('unknown field')
        say: If it is refused, then as an unknown field.
      - expect: (tried.stdout == 'Honor') == (version.minor >= 26)
        say: The field is kept from 1.26.

  - name: honor-taints
    title: With nodeTaintsPolicy Honor, the tainted node is not counted
    role: fix
    versions: ">=1.26"
    steps:
      - *make-the-pool
      - kubectl: apply -f ../../manifests/spread-tainted-node/honor-taints.yaml
      - *two-on-each
    cleanup: *undo-the-pool

  - name: honor-taints-too-early
    title: Before 1.26 the policy is dropped, and two stay Pending
    role: caveat
    versions: "<1.26"
    steps:
      - *make-the-pool
      - kubectl: apply -f ../../manifests/spread-tainted-node/honor-taints.yaml --validate=false
      - *two-stay-pending
      - expect: pods.all(p, !('nodeTaintsPolicy' in p.spec.topologySpreadConstraints[0]))
        say: The pods were stored without the policy.
    cleanup: *undo-the-pool

  - name: node-affinity
    title: A node that affinity excludes is not counted, on every version
    role: fix
    steps:
      - *make-the-pool
      - kubectl: apply -f ../../manifests/spread-tainted-node/node-affinity.yaml
      - *two-on-each
    cleanup: *undo-the-pool
