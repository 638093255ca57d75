# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A memory limit of 128m is less than one byte, and is accepted
tags: [resources]
level: beginner
highlight: [memory]
symptoms:
  - fractional byte value
  - no space left on device
keywords: >-
  lowercase m instead of Mi, wrong unit; memory limit too low; failed to create pod sandbox; container init
  was OOM-killed; FailedCreatePodSandBox; FailedMount of kube-api-access token; device or resource busy; runc
  oci cgroup shim runcontainererror starterror mountvolume setup projected enospc 256m 512m 1024m 500m mb mib
  typo tiny minimum pipe eof
about: |
  **What you see.** A pod is stuck in ContainerCreating. Its events speak of no space left for the service
  account's token, or of a sandbox that cannot be created, and never of a wrong unit.

  **Why.** The suffix `m` means milli, for memory as for CPU. So `128m` is 0.128 bytes, where megabytes
  would be `128M` or `128Mi`. It is a valid quantity, and the runtime fails when it tries to start a
  process within it. From 1.22 the API server warns, and still accepts it.

  **What to do.** Write `Mi` or `Gi`, and do not let a pipeline pass over kubectl's warnings.
sources:
  - https://github.com/kubernetes/kubernetes/issues/79950

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  starts: ready(pod)

cases:
  - name: never-starts
    title: The pod is accepted, and cannot start
    role: pitfall
    watch:
      warnings: events --field-selector type=Warning
    steps:
      - kubectl: apply -f ../../manifests/memory-in-millibytes/millibytes.yaml
        ask: The limit is 128m. How much memory is that?
      - eventually: warnings.exists(e, e.reason.startsWith('Failed') && e.source.component == 'kubelet')
        say: Too little to start anything, though the event does not put it that way.
      - expect: "!starts && quantity(pod.spec.containers[0].resources.limits.memory) < quantity('1')"
        say: It is less than a byte.

  - name: by-version
    title: The API server warns from 1.22
    steps:
      - kubectl: create --dry-run=server -f ../../manifests/memory-in-millibytes/millibytes.yaml
        as: tried
      - let: {warned: tried.stderr.contains('fractional byte value')}
      - record: {warning: warned}
      - expect: warned == (version.minor >= 22)
        say: From 1.22 there is a warning.

  - name: mebibytes
    title: With 128Mi it starts
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/memory-in-millibytes/mebibytes.yaml
      - eventually: starts
        say: The pod is ready.
