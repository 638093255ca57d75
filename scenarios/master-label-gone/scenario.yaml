# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: From 1.24, a pod that asks for the master node is not scheduled
tags: [scheduling, upgrade]
level: intermediate
highlight: [nodeSelector, tolerations]
symptoms:
  - didn't match Pod's node affinity/selector
  - untolerated taint {node-role.kubernetes.io/control-plane
keywords: >-
  FailedScheduling; nodes are available; had taint that the pod didn't tolerate; cannot schedule on master or
  control plane nodes after upgrading; toleration, role label; noschedule nodeaffinity controlplane
  unschedulable preemption helpful desired matchexpressions nodeselectorterms k8s kubespray roles deprecated
  pinned dedicated ccm autoscaler addon helm
about: |
  **What you see.** After an upgrade, an add-on that ran on the control plane stays Pending, or its
  DaemonSet has no pods there. Its manifest selects or tolerates `node-role.kubernetes.io/master`.

  **Why.** kubeadm renamed the role to `control-plane`. 1.24 removed the old label and added a taint of
  the new name, and 1.25 removed the old taint. So the old nodeSelector matches no node, and the old
  toleration no longer gets a pod in.

  **What to do.** Select `node-role.kubernetes.io/control-plane`, which is there from 1.20, and tolerate
  both taints.
sources:
  - https://github.com/kubernetes/kubernetes/pull/107533

needs: {features: [kubeadm], pod-security: baseline}
within: 3m
watch:
  pod: pod/agent
define:
  placed: has(pod.spec.nodeName)

x-steps:
  - &decided
    eventually: placed || condition(pod, 'PodScheduled').reason == 'Unschedulable'
    ask: Does the pod get onto the control plane?
    say: The scheduler has decided.

cases:
  - name: old-label
    title: No node has the label
    role: pitfall
    versions: ">=1.24"
    steps:
      - kubectl: apply -f ../../manifests/master-label-gone/master.yaml
      - *decided
      - expect: "!placed && condition(pod, 'PodScheduled').message.contains('node affinity/selector')"
        say: No. Its selector matches no node.

  - name: by-version
    title: The same pod is scheduled until 1.23
    steps:
      - kubectl: apply -f ../../manifests/master-label-gone/master.yaml
      - *decided
      - record: {scheduled: placed}
      - expect: placed == (version.minor < 24)
        say: It does until 1.23.

  - name: both-names
    title: The new label and both tolerations work on every version
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/master-label-gone/control-plane.yaml
      - eventually: placed
        say: The pod is on the control plane.

  - name: new-label-old-toleration
    title: Changing only the selector is not enough
    role: caveat
    versions: ">=1.24"
    steps:
      - kubectl: apply -f ../../manifests/master-label-gone/old-toleration.yaml
      - *decided
      - expect: "!placed && condition(pod, 'PodScheduled').message.contains('taint')"
        say: No. The taint has the new name too.
