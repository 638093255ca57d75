# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A full host name is first tried against every search domain
tags: [network]
level: intermediate
highlight: [hostname, subdomain, ndots]
symptoms:
  - options ndots:5
keywords: >-
  external DNS resolution is slow, extra queries, wrong IP; svc.cluster.local suffix appended to an outside
  domain, hostname; NXDOMAIN; search path, wildcard; latency delay fqdn trailing nslookup dig tcpdump aaaa
  getaddrinfo eai_again alpine musl resolver nameserver flood amplification internet certificate mismatch
  nodelocal servfail
about: |
  **What you see.** DNS lookups of external names are slow, CoreDNS is busy, and its log is full of
  NXDOMAIN for names such as `api.example.com.shop.svc.cluster.local`. More rarely, an outside name
  resolves to the wrong address.

  **Why.** A pod's `resolv.conf` has `ndots:5` and at least three search domains. A name with fewer than
  five dots is taken for a short one, so each domain is appended and queried before the name itself. If
  one of those exists, it wins.

  **What to do.** End the name with a dot, or lower `ndots` in the pod's `dnsConfig`. Names with fewer
  dots than that are still searched for.
sources:
  - https://github.com/kubernetes/kubernetes/issues/49113
  - https://github.com/kubernetes/kubernetes/issues/32750

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/payments
define:
  queries: int(lookup.counted.stdout.trim())
  searches_first: queries >= 4

x-steps:
  - &runs
    eventually: ready(pod)
    say: The pod runs.

procedures:
  count-queries:
    params: [host]
    steps:
      # The pod sends nothing else by UDP, so the kernel's count of datagrams is the count of queries.
      - kubectl: >-
          exec payments -- sh -c 'sent() { awk "/^Udp: [0-9]/ { print \$5 }" /proc/net/snmp; };
          before=$(sent); nc $0 443 < /dev/null > /dev/null && echo $(($(sent) - before))' ${{ host }}
        as: counted
        ask: How many DNS queries does one connection to ${{ host }} take?

cases:
  - name: many-queries
    title: A name with four dots costs a query for each search domain
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/ndots-search-first/pod.yaml
      - *runs
      - kubectl: exec payments -- cat /etc/resolv.conf
      - call: count-queries
        with: {host: kubernetes.default.svc.cluster.local}
        as: lookup
      - expect: searches_first
        say: ${{ queries }}, of which the last two had an answer.

  - name: cluster-name-wins
    title: A name in the cluster answers for the outside name payments.example
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/ndots-search-first/service.yaml -f ../../manifests/ndots-search-first/pod.yaml
        say: The pod is payments, in a headless Service that happens to be named example.
      - *runs
      - kubectl: exec payments -- nslookup -type=a payments.example.${{ ns }}.svc.cluster.local.
        may-fail: true
        until: result.code == 0 && result.stdout.contains(pod.status.podIP)
        say: The cluster's DNS knows it.
      - kubectl: run caller --image=busybox:1.37 --restart=Never -- wget -qO- http://payments.example:8080/hostname
        ask: Another pod calls the outside host payments.example. Who answers?
      - kubectl: logs caller
        may-fail: true
        until: result.code == 0 && result.stdout.trim() == 'payments'
        say: Our own pod does.

  - name: final-dot
    title: A final dot is looked up at once
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/ndots-search-first/pod.yaml
      - *runs
      - call: count-queries
        with: {host: kubernetes.default.svc.cluster.local.}
        as: lookup
      - &direct
        expect: "!searches_first"
        say: ${{ queries }}, one for each kind of address.

  - name: lower-ndots
    title: So is the same name with a lower ndots
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/ndots-search-first/lower-ndots.yaml
      - *runs
      - call: count-queries
        with: {host: kubernetes.default.svc.cluster.local}
        as: lookup
      - *direct
