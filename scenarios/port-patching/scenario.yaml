# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: kubectl apply loses ports that share a containerPort
tags: [apply, network]
level: advanced
highlight: [ports, hostPort]
symptoms:
  - duplicate entries for key
keywords: >-
  added a UDP entry next to the TCP one with the same port number, it never shows up, is dropped or removed;
  Service ports, hostPort; strategic merge patch; setelementorder dns quic http3 syslog nodeport vanished
  disappeared missing overwritten collapsed helm argocd outofsync mergekey diff both mapping edit
about: |
  **What you see.** A DaemonSet serves container ports 80 and 8080 on host ports 30003 and 30002. To
  move to 20003 and 20002 without a gap, you list all four and apply. kubectl says `configured`, and
  the old ports stop answering. Later you apply the two new ports alone, and no host port is left at all.

  **Why.** `kubectl apply` does not send your list. It sends a patch, in which a port is known by its
  `containerPort` and nothing else. Two entries with one number count as one port, whatever their
  names, host ports or protocols. The API accepts such a list; a patch just cannot describe it.

  **What to do.** Send the list whole: `kubectl replace`, `kubectl patch --type merge`, or delete and
  create. Keep doing so until the duplicates are gone, also to roll back, and read the object back
  afterwards. Server-side apply knows a port by number and protocol, so it mends TCP beside UDP, but
  it refuses two host ports for one container port.
sources:
  - https://github.com/kubernetes/kubernetes/issues/62366
  - https://github.com/kubernetes/kubernetes/issues/39188

needs: {pod-security: privileged}

watch:
  daemonset: daemonset/web
  pods: pods -l app

define:
  ports: pods[0].spec.containers[0].ports
  host_ports: ports.filter(p, has(p.hostPort)).map(p, p.hostPort).sort()
  all_four: host_ports == [20002, 20003, 30002, 30003]
  both_protocols: ports.map(p, p.protocol).sort() == ['TCP', 'UDP']
  one_pod: size(pods) == 1 && ready(pods[0])

# A host port has one owner on each node. So a case keeps its DaemonSet to one worker, and takes turns there.
x-workers:
  - &first-worker {vars: {worker: 0}, needs: {workers: 1, locks: [host-ports-0]}}
  - &second-worker {vars: {worker: 1}, needs: {workers: 2, locks: [host-ports-1]}}
  - &third-worker {vars: {worker: 2}, needs: {workers: 3, locks: [host-ports-2]}}

x-steps:
  - &apply-old
    kubectl: apply -f -
    stdin-file: ../../manifests/port-patching/old.yaml
    replace: &on-that-worker {"kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[worker] }}"}
  - &apply-four
    kubectl: apply -f -
    stdin-file: ../../manifests/port-patching/four.yaml
    replace: *on-that-worker
  - &apply-new
    kubectl: apply -f -
    stdin-file: ../../manifests/port-patching/new.yaml
    replace: *on-that-worker
  - &merge-four
    kubectl: patch daemonset web --type merge --patch-file ../../manifests/port-patching/four.yaml
  - &settle
    eventually: rolledOut(daemonset) && one_pod && ports == daemonset.spec.template.spec.containers[0].ports
    within: 3m
    say: The running pod has the ports of the DaemonSet's template.
  - &start
    steps:
      - <<: *apply-old
        say: We start with the old host ports, 30003 and 30002.
      - *settle
      - expect: host_ports == [30002, 30003]
        say: The pod has both.
  - &client
    steps:
      - kubectl: apply -f ../../manifests/port-patching/client.yaml
        say: A second pod will tell us which ports really answer.
      - kubectl: wait --for=condition=Ready pod/client --timeout=3m
        within: 3m
  - &knock
    kubectl: >-
      exec client -- sh -c 'for port in 20002 20003 30002 30003; do
      if timeout 5 wget -qO /dev/null $0:$port; then echo $port; fi; done' ${{ pods[0].status.hostIP }}

cases:
  - name: old-ports-vanish
    title: Adding the new host ports removes the old ones
    role: pitfall
    <<: *first-worker
    steps:
      - *start
      - *client
      - <<: *knock
        until: result.stdout == '30002\n30003\n'
        say: Both old ports answer on the node.
      - <<: *apply-four
        ask: The manifest now lists four host ports, the old two and the new two. How many will the pod have?
      - *settle
      - expect: "!all_four && host_ports == [20002, 20003]"
        say: Two. For each container port, only one of its two entries is left.
      - record: {host ports: host_ports}
      - <<: *knock
        until: result.stdout == '20002\n20003\n'
        say: Every client that still uses an old port is cut off.
      - let: {generation: daemonset.metadata.generation}
      - <<: *apply-four
        say: The cluster differs from the file, so a second apply ought to mend it.
      - expect: daemonset.metadata.generation == generation && !all_four
        say: It changes nothing.

  - name: all-ports-vanish
    title: Finishing the migration removes every host port
    role: pitfall
    <<: *second-worker
    steps:
      - *start
      - *client
      - <<: *apply-four
        say: The first half of the migration leaves 20003 and 20002.
      - *settle
      - <<: *knock
        until: result.stdout == '20002\n20003\n'
        say: Both answer on the node.
      - <<: *apply-new
        ask: Now we apply just 20003 and 20002, which the pod already has. What can go wrong?
      - *settle
      - expect: host_ports == [] && ports.map(p, p.containerPort) == [80, 8080]
        say: The container ports remain, and neither has a host port.
      - record: {host ports: host_ports}
      - kubectl: exec client -- timeout 5 wget -qO- ${{ pods[0].status.podIP }}
        may-fail: true
        until: result.stdout.trim() == pods[0].metadata.name
        say: The pod is ready, and serves on its own address.
      - <<: *knock
        as: knock
      - expect: knock.stdout == ''
        say: On the node, nothing answers.

  - name: going-back-restores-half
    title: Applying the four ports again brings back two
    role: pitfall
    <<: *third-worker
    steps:
      - *start
      - *apply-four
      - *apply-new
      - *settle
      - expect: host_ports == []
        say: The whole migration has been applied, and no host port is left.
      - <<: *apply-four
        ask: In a hurry, we go back to the manifest with four ports. Which ones return?
      - *settle
      - expect: "!all_four && host_ports == [20002, 20003]"
        say: Only the new ones. The result depends on what was there before, not on the file alone.
      - record: {host ports: host_ports}

  - name: delete-and-create
    title: A new object gets the list as it is written
    role: fix
    <<: *first-worker
    steps:
      - *start
      - kubectl: delete daemonset web --cascade=foreground
        within: 3m
        say: With nothing to merge into, there is no patch. The price is that every node is without its pod at once.
      - <<: *apply-four
        kubectl: create -f -
      - *settle
      - &has-all-four
        expect: all_four
        say: All four host ports are there.

  - name: merge-patch
    title: A JSON merge patch replaces the list whole
    role: fix
    <<: *second-worker
    steps:
      - *start
      - *client
      - <<: *merge-four
        say: A JSON merge patch never looks inside a list. It must hold the whole container, so we send the manifest.
      - *settle
      - *has-all-four
      - <<: *knock
        until: result.stdout == '20002\n20003\n30002\n30003\n'
        say: And all four answer.

  - name: replace
    title: kubectl replace sends the whole object
    role: fix
    <<: *third-worker
    steps:
      - *start
      - <<: *apply-four
        kubectl: replace -f -
        say: The same manifest, with replace in place of apply.
      - *settle
      - *has-all-four

  - name: apply-cannot-roll-back
    title: After the merge patch, applying the old manifest does not undo it
    role: caveat
    <<: *first-worker
    steps:
      - *start
      - *merge-four
      - *settle
      - *has-all-four
      - <<: *apply-old
        ask: The migration is called off, and we apply the old manifest. Are we back to two ports?
      - *settle
      - expect: all_four
        say: No, still four. Leave a list with duplicates the way you entered it, by sending it whole.

  - name: server-side-refuses
    title: Server-side apply refuses two host ports for one container port
    role: caveat
    <<: *third-worker
    steps:
      - *start
      - <<: *apply-four
        kubectl: apply --server-side -f -
        fails: duplicate entries for key
        ask: Does server-side apply do better?
        say: It refuses the list.
      - *settle
      - expect: "!all_four && host_ports == [30002, 30003]"
        say: Unlike the client, it says what it cannot express, and the old ports are unharmed.

  - name: udp-beside-tcp
    title: A UDP port is not added beside the TCP port of the same number
    role: pitfall
    needs: &no-host-ports {pod-security: baseline}
    watch: &dns {deployment: deployment/dns}
    steps:
      - kubectl: apply -f ../../manifests/port-patching/tcp.yaml
        say: No host ports this time. A name server listens on 53/TCP.
      - kubectl: apply -f ../../manifests/port-patching/tcp-udp.yaml
        ask: We add 53/UDP. Is that another port?
      - &dns-settles
        eventually: rolledOut(deployment) && one_pod && ports == deployment.spec.template.spec.containers[0].ports
        within: 3m
        say: The running pod has the ports of the Deployment's template.
      - expect: "!both_protocols && ports.map(p, p.protocol) == ['TCP']"
        say: Not to kubectl apply. There is still only the TCP port.

  - name: server-side-adds-udp
    title: Server-side apply tells TCP from UDP
    role: fix
    needs: *no-host-ports
    watch: *dns
    steps:
      - kubectl: apply -f ../../manifests/port-patching/tcp.yaml
      - kubectl: apply --server-side -f ../../manifests/port-patching/tcp-udp.yaml
        say: The server knows a port by its number and its protocol.
      - *dns-settles
      - expect: both_protocols
        say: Port 53 is there for TCP and for UDP.
