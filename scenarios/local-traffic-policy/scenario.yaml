# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: With externalTrafficPolicy Local, a node without a pod drops the traffic
tags: [network]
level: advanced
highlight: [externalTrafficPolicy, nodeSelector]
keywords: >-
  NodePort or LoadBalancer reachable only on the node where the pod runs; other node IPs time out; External
  Traffic Policy Local; no local endpoints; metallb nlb elb alb haproxy keepalived vip ingress nginx traefik
  outofservice instances real forwarded snat curl blackhole intermittent worker iptables
about: |
  **What you see.** A NodePort answers on some nodes, and hangs until a timeout on the others. A load
  balancer shows most of its targets as unhealthy. It began when you set `externalTrafficPolicy: Local`
  to preserve the client's source IP.

  **Why.** Under `Local`, a node forwards outside traffic only to its own pods. If it has none, it drops
  the packets, so that a load balancer's health check steers around it. Whatever picks nodes without
  that check sends requests into the void.

  **What to do.** Use `Cluster`, if you can do without the client's address. Otherwise run a pod on
  every node that gets traffic, or have the load balancer check the Service's `healthCheckNodePort`.
sources:
  - https://github.com/kubernetes/kubernetes/issues/66354

needs: {workers: 2, pod-security: privileged}
within: 3m
watch:
  pods: pods
  service: service/web
  nodes: nodes
define:
  addresses: >-
    nodes.transformMapEntry(i, n, {n.metadata.name: n.status.addresses.filter(a, a.type == 'InternalIP')[0].address})
  port: service.spec.ports[0].nodePort
  other_node_answers: elsewhere.code == 0

x-steps:
  - &own-node
    kubectl: exec client -- timeout 5 wget -qO- http://${{ addresses[workers[0]] }}:${{ port }}/hostname
    may-fail: true
    until: result.code == 0
    say: The port answers on the server's node.
  - &other-node
    kubectl: exec client -- timeout 5 wget -qO- http://${{ addresses[workers[1]] }}:${{ port }}/hostname
    may-fail: true
    as: elsewhere
    ask: Does the same port answer on another node?

setup:
  - kubectl: apply -f -
    stdin-file: ../../manifests/local-traffic-policy/pods.yaml
    replace: {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"}
    say: The server runs on one node. The client uses that node's network, so to other nodes it is an outsider.
  - eventually: size(pods) == 2 && pods.all(p, ready(p))

cases:
  - name: other-nodes-drop
    title: The request to another node gets no answer at all
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/local-traffic-policy/local.yaml
      - *own-node
      - <<: *other-node
        # A node that has yet to learn of the Service refuses at once. 143 is the end by timeout.
        until: result.code in [0, 143]
      - expect: "!other_node_answers"
        say: No. The request hangs until the client gives up.

  - name: cluster-policy
    title: Under Cluster, every node forwards
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/local-traffic-policy/cluster.yaml
      - *own-node
      - <<: *other-node
        until: result.code == 0
      - expect: other_node_answers
        say: It does.
