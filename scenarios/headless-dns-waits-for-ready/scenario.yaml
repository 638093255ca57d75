# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Peers have no DNS name until they are ready, and are not ready until they meet
tags: [network, upgrade]
level: intermediate
highlight: [clusterIP, publishNotReadyAddresses, readinessProbe, command]
symptoms:
  - bad address
keywords: >-
  members, peers or replicas cannot look up each other's hostnames while starting; bootstrap, join, discovery
  deadlock; etcd, ZooKeeper, Kafka, RabbitMQ, NATS; name or service not known; getaddrinfo enotfound nslookup
  svc servicename clusterip seed gossip raft cassandra elasticsearch mongodb cockroachdb consul galera redis
  chicken egg election unresolved epmd
about: |
  **What you see.** A clustered database never forms its cluster. Each pod of the StatefulSet logs that
  it cannot resolve the others, with `no such host`, `UnknownHostException` or NXDOMAIN, and none gets
  ready.

  **Why.** A headless Service publishes a pod's hostname only while the pod is ready. If readiness needs
  a quorum, and the quorum needs the names of the members, both wait for ever.

  **What to do.** Set `publishNotReadyAddresses: true` on the Service that peers use for discovery, and
  give clients another. Use `podManagementPolicy: Parallel`, or the second pod waits for the first. The
  old annotation `tolerate-unready-endpoints` never reached EndpointSlices, and from 1.24 it does
  nothing at all.
sources:
  - https://github.com/nats-io/k8s/issues/441
  - https://github.com/interuss/dss/pull/762

needs: {pod-security: baseline}
within: 3m
watch:
  pods: pods -l app=db
  endpoints: endpoints/db
define:
  formed: size(pods) == 2 && pods.all(p, ready(p))
  published: size(endpoints.subsets[0].?addresses.orValue([]))
  held_back: size(endpoints.subsets[0].?notReadyAddresses.orValue([]))

cases:
  - name: peers-never-meet
    title: Neither pod can resolve the other
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/headless-dns-waits-for-ready/service.yaml -f ../../manifests/headless-dns-waits-for-ready/statefulset.yaml
        say: Each pod gets ready once it has reached both members by name.
      - eventually: held_back == 2 && pods.all(p, running(p))
        say: Both run, and the Service knows their addresses.
      - kubectl: logs db-0
        until: size(result.stdout.findAll('bad address')) >= 3
        ask: Do they find each other?
        say: The names do not resolve, try after try.
      - expect: "!formed && published == 0"
        say: Neither is ready, so neither is published.

  - name: publish-not-ready
    title: With publishNotReadyAddresses they find each other
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/headless-dns-waits-for-ready/publish-not-ready.yaml -f ../../manifests/headless-dns-waits-for-ready/statefulset.yaml
      - eventually: formed
        say: The names resolve, and both pods get ready.

  - name: old-annotation
    title: The old annotation changes the Endpoints until 1.23, and nothing from 1.24
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/headless-dns-waits-for-ready/old-annotation.yaml -f ../../manifests/headless-dns-waits-for-ready/statefulset.yaml
      - eventually: published + held_back == 2
        say: The Service knows both addresses.
      - record: {annotation is read: published == 2}
      - expect: (published == 2) == (version.minor < 24)
        say: From 1.24 they are held back in spite of the annotation.
