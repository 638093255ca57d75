# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A StatefulSet's pod on a dead node is never replaced
tags: [scheduling, workloads, slow]
level: advanced
highlight: [StatefulSet, tolerations]
symptoms:
  - node.kubernetes.io/unreachable
keywords: >-
  node down, shut down, lost, unreachable, power failure; stateful pod Terminating or Unknown forever, not
  moved, not recreated on another node; sts nodelost nodenotready nodestatusunknown posting heartbeat
  noexecute tolerationseconds taintmanagereviction unplugged hardware vm offline outage partition nongraceful
  longhorn postgres kafka died
about: |
  **What you see.** A node is powered off or crashes, and goes NotReady. The pods of Deployments move
  elsewhere. The StatefulSet's pod is stuck in Terminating for hours, and is not rescheduled, so the
  database has no failover.

  **Why.** A StatefulSet promises at most one pod of each name. Only the node's kubelet can confirm that
  the old one has stopped, and a node that is silent may just be cut off and still writing. So the
  controller waits.

  **What to do.** Make sure that the machine is really off. Then delete the pod with `--force
  --grace-period=0`, or delete the Node. From 1.26 the taint `node.kubernetes.io/out-of-service` says
  the same for all its pods and volumes.
sources:
  - https://github.com/kubernetes/kubernetes/issues/74689
  - https://github.com/rancher/rke2/issues/3913

needs: {workers: 2, pod-security: baseline}
within: 3m
# Earlier controllers may fail to evict pods from a lost node: kubernetes/kubernetes#94183.
versions: ">=1.21"
watch:
  pod: pod/db-0
  nodes: nodes
define:
  replaced: pod != null && pod.metadata.uid != old.metadata.uid

setup:
  - kubectl: apply -f -
    stdin-file: ../../manifests/statefulset-dead-node/statefulset.yaml
    replace: {"tolerationSeconds: 300": "tolerationSeconds: 1"}
    say: This pod leaves a lost node after a second, instead of five minutes.
  - eventually: ready(pod)
  - let: {old: pod}
  - node: {freeze: "${{ old.spec.nodeName }}"}
    say: Its node loses power.
  - eventually: nodes.exists(n, !ready(n)) && terminating(pod)
    say: The node is NotReady, and the pod is evicted.

cases:
  - name: stays-terminating
    title: The pod stays Terminating, and no other takes its place
    role: pitfall
    steps:
      - consistently: "!replaced && terminating(pod)"
        for: 5s
        ask: Its grace period is one second, and other nodes are free. When does the new pod start?
        say: It does not. The old one still holds the name.

  - name: force-delete
    title: Deleted by force, it starts on another node
    role: fix
    steps:
      - kubectl: delete pod db-0 --force --grace-period=0
        say: With this we vouch that the old process has stopped.
      - eventually: replaced && ready(pod) && pod.spec.nodeName != old.spec.nodeName
        say: The pod runs again, on another node.
