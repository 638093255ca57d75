# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Before 1.24, a LoadBalancer Service cannot have both TCP and UDP ports
tags: [network, upgrade]
level: intermediate
highlight: [LoadBalancer, protocol]
symptoms:
  - may not contain more than 1 protocol when type is 'LoadBalancer'
keywords: >-
  expose TCP and UDP on one IP or port; mix protocols; Service is invalid, spec.ports; nlb metallb elb aws gke
  azure coredns pihole bind sip voip quic http3 turn coturn wireguard traefik nginx multiple lb serviceport
about: |
  **What you see.** A Service for DNS, syslog or a game server is valid as a ClusterIP, and is refused
  once its type is `LoadBalancer`. The same chart installs on a newer cluster. Older servers say that
  they `cannot create an external load balancer with mix protocols`.

  **Why.** Until 1.23 the API server allowed one protocol for each load balancer, because few clouds
  could do more. From 1.24 it accepts the mix, and leaves it to the cloud's controller, which may still
  refuse.

  **What to do.** Make one Service for each protocol. Most providers have an annotation that lets the
  two share an address.
sources:
  - https://github.com/kubernetes/kubernetes/issues/64545
  - https://github.com/kubernetes/website/pull/32696

within: 3m
define:
  accepted: tried.code == 0

x-steps:
  # A dry run is validated in full, and orders no load balancer.
  - &try
    kubectl: create --dry-run=server -f ../../manifests/mixed-protocol-load-balancer/mixed.yaml
    may-fail: true
    as: tried

cases:
  - name: refused
    title: The Service is invalid
    role: pitfall
    versions: "<1.24"
    steps:
      - <<: *try
        ask: Port 53, on TCP and on UDP. Is that a valid load balancer?
      - expect: "!accepted && tried.stderr.contains('protocol')"
        say: Not on this version.

  - name: by-version
    title: It is accepted from 1.24
    steps:
      - *try
      - record: {mixed protocols: "accepted ? 'accepted' : 'refused'"}
      - expect: accepted == (version.minor >= 24)
        say: The API server takes both protocols from 1.24.

  - name: two-services
    title: A Service for each protocol is valid on every version
    role: fix
    steps:
      - {<<: *try, kubectl: create --dry-run=server -f ../../manifests/mixed-protocol-load-balancer/two-services.yaml}
      - expect: accepted
        say: Both are accepted.
