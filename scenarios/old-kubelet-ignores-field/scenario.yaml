# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Half-way through an upgrade, a new field is accepted and does nothing
tags: [upgrade, slow]
level: advanced
highlight: [preStop]
keywords: >-
  new feature or field is silently ignored on nodes with an older kubelet; version skew; node pool not
  upgraded yet; nodegroup nodepool workers mixed mismatch behind outdated eks gke aks lifecycle skipped noop
  effect unsupported gate inconsistent partial kubeletversion immediately
about: |
  **What you see.** The cluster says that it is on the new version, so you use one of its features: here
  the `sleep` action of a `preStop` hook, which is on by default from 1.30. The manifest is accepted, and
  the field is there when you read it back. Yet the pod stops at once, with no event or warning.

  **Why.** `kubectl version` names the API server. The control plane is upgraded first, and kubelets may
  lag by up to three minor versions, on a managed cluster for months. The API server does not ask whether
  a pod's node can do what the pod asks, and a kubelet passes over what it does not know.

  **What to do.** Before you rely on a new field of a pod, look at the versions in `kubectl get nodes`.
  Until the last node is upgraded, say it the old way: here, with an `exec` hook that runs `sleep`.
sources:
  - https://kubernetes.io/releases/version-skew-policy/
  - https://kubernetes.io/docs/concepts/containers/container-lifecycle-hooks/

needs: {pod-security: baseline}
versions: "1.29"

watch:
  pod: pod/web
  nodes: nodes

define:
  lingers: pod != null && terminating(pod) && running(pod)
  kubelet: nodes.filter(n, n.metadata.name == pod.spec.nodeName)[0].status.nodeInfo.kubeletVersion

setup:
  - upgrade: {to: next, only: control-plane}
    say: The control plane goes to 1.30. The workers' turn comes later.

x-steps:
  - &sleep-hook
    kubectl: apply -f ../../manifests/old-kubelet-ignores-field/sleep-hook.yaml
    say: This pod is to serve on for ten minutes after it is deleted.
  - &runs
    eventually: ready(pod)
    within: 2m
    say: The pod runs.
  - &delete
    kubectl: delete pod web --wait=false
  - &waits
    consistently: lingers
    for: 15s
    say: It serves on, as its hook says.

cases:
  - name: ignored
    title: The old kubelet passes over the new hook
    role: pitfall
    steps:
      - *sleep-hook
      - *runs
      - expect: version.minor == 30 && kubelet.startsWith('v1.29.') && pod.spec.containers[0].lifecycle.preStop.sleep.seconds == 600
        say: The API server has kept the field. The pod's kubelet is still 1.29.
      - <<: *delete
        ask: We delete the pod. How long does it go on?
      - eventually: "!lingers"
        within: 2m
        say: It is gone long before its ten minutes are up.

  - name: workers-upgraded
    title: Once the workers are upgraded, the hook works
    role: fix
    steps:
      - upgrade: {to: next, only: workers}
      - *sleep-hook
      - *runs
      - expect: kubelet.startsWith('v1.30.')
        say: Its kubelet is 1.30 too.
      - *delete
      - *waits

  - name: exec-hook
    title: An exec hook works on both sides of the upgrade
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/old-kubelet-ignores-field/exec-hook.yaml
        say: The same wait, in words that every kubelet knows. It takes a sleep program in the image.
      - *runs
      - expect: kubelet.startsWith('v1.29.')
        say: Its kubelet is still 1.29.
      - *delete
      - *waits
