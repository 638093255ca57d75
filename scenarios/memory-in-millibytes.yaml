# yaml-language-server: $schema=../docs/scenario.schema.json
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
      - kubectl: apply -f ../manifests/memory-in-millibytes/millibytes.yaml
        ask: The limit is 128m. How much memory is that?
      - eventually: warnings.exists(e, e.reason.startsWith('Failed') && e.source.component == 'kubelet')
        say: Too little to start anything, though the event does not put it that way.
      - expect: "!starts && quantity(pod.spec.containers[0].resources.limits.memory) < quantity('1')"
        say: It is less than a byte.

  - name: by-version
    title: The API server warns from 1.22
    steps:
      - kubectl: create --dry-run=server -f ../manifests/memory-in-millibytes/millibytes.yaml
        as: tried
      - let: {warned: tried.stderr.contains('fractional byte value')}
      - record: {warning: warned}
      - expect: warned == (version.minor >= 22)
        say: From 1.22 there is a warning.

  - name: mebibytes
    title: With 128Mi it starts
    role: fix
    steps:
      - kubectl: apply -f ../manifests/memory-in-millibytes/mebibytes.yaml
      - eventually: starts
        say: The pod is ready.

detect:
  - name: limit
    severity: error
    pitfall: never-starts
    mended-by: mebibytes
    define:
      limit: container.resources.limits.memory
      number: limit.replace('m', '')
      meant: "number + (!limit.endsWith('m') && double(number) < 16.0 ? 'Gi' : 'Mi')"
    # The server itself writes 1.2Gi as 1288490188800m, and a limit of 0 is none.
    when: limit.matches(r'^[0-9]*\.?[0-9]+m?$') && quantity(limit).sign() > 0 && quantity(limit) < quantity('100k')
    at: container.resources.limits.memory
    message: >-
      The memory limit `${{ limit }}` counts ${{ limit.endsWith('m') ? 'thousandths of a byte' : 'bytes' }}, so the
      container `${{ container.name }}` can never start.
    fix: Write the unit that you meant, such as `${{ meant }}`.
    patch:
      container.resources.limits.memory: ${{ meant }}
    proof:
      keep: [resources]
      vars: {owner: container.name}
      watch:
        pod: pod/app
        warnings: events --field-selector type=Warning
      may-stay-empty: [warnings]
      define:
        own: (podSpec.containers + podSpec.?initContainers.orValue([])).filter(c, c.name == owner)[0]
        has_run: pod.status.phase == 'Succeeded'
        refused: >-
          warnings.exists(e, e.reason.startsWith('Failed') && e.source.?component.orValue('') == 'kubelet'
          && e.message.matches('(?i)no space left|memory|oom|sandbox|container init'))
      setup:
        # One pod with that container's limit, whatever the kind. It requests nothing, and so fits on any node.
        - kubectl: create -f -
          stdin:
            apiVersion: v1
            kind: Pod
            metadata: {name: app}
            spec:
              restartPolicy: Never
              automountServiceAccountToken: false
              containers:
                - name: ${{ owner }}
                  image: ${{ own.image }}
                  command: [/bin/true]
                  resources: {requests: {memory: "0"}, limits: {memory: "${{ own.resources.limits.memory }}"}}
      pitfall:
        - eventually: refused || has_run
        - expect: refused && !has_run
          say: A pod with this limit is accepted, and the kubelet fails to start it.
      fix:
        - eventually: has_run
          say: With ${{ own.resources.limits.memory }}, it runs.
