# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A newer kubectl refuses command lines that worked for years
tags: [upgrade]
level: intermediate
highlight: [Pod]
symptoms:
  - "unknown flag: --requests"
  - exec [POD] [COMMAND] is not supported anymore
keywords: >-
  unknown flag --delete-local-data, --limits, --serviceaccount, --hostport; use exec [POD] -- [COMMAND]
  instead; option no longer recognised after updating the client; shorthand usage help unrecognized argument
  syntax separator dashes generator export cli binary bitnami runner jenkins gitlab github brew tutorial bash
  suddenly
about: |
  **What you see.** A script or a CI job breaks though nobody touched it or the cluster. Its image has
  picked up the latest kubectl, which answers with an unknown flag, or asks for a double dash.

  **Why.** Deprecated forms are removed in time, after warnings that nobody reads in a pipeline. kubectl
  1.24 dropped the flags of `kubectl run` for requests, limits and the service account. 1.31 dropped
  `exec` without `--`, and `drain --delete-local-data`.

  **What to do.** Write `exec POD -- COMMAND`, `run --overrides` and `drain --delete-emptydir-data`,
  which old clients know too. Pin kubectl's version in CI.
sources:
  - https://github.com/kubernetes/kubernetes/pull/108820
  - https://github.com/freelensapp/freelens/issues/31
  - https://github.com/kubernetes/kubernetes/pull/125437

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  works: tried.code == 0

x-steps:
  - &a-pod
    steps:
      - kubectl: apply -f ../../manifests/kubectl-flags-removed/pod.yaml
      - eventually: running(pod)

cases:
  - name: exec-without-dashes
    title: exec without -- is refused from kubectl 1.31
    role: pitfall
    steps:
      - *a-pod
      - kubectl: exec app hostname
        may-fail: true
        as: tried
        ask: This line has worked since the first release. Does it still?
      - record: {exec without dashes works: works}
      - expect: "kubectl.minor < 31 ? works : !works && tried.stderr.contains('not supported anymore')"
        say: Until kubectl 1.30, with a warning.

  - name: run-with-requests
    title: run --requests is refused from kubectl 1.24
    role: pitfall
    steps:
      - kubectl: run task --image=busybox:1.37 --requests=cpu=10m --dry-run=server
        may-fail: true
        as: tried
      - record: {run --requests works: works}
      - expect: "kubectl.minor < 24 ? works : !works && tried.stderr.contains('unknown flag')"
        say: The flag is known until kubectl 1.23.

  - name: exec-with-dashes
    title: exec with -- works with every kubectl
    role: fix
    steps:
      - *a-pod
      - kubectl: exec app -- hostname
        as: tried
      - expect: works && tried.stdout.trim() == 'app'
        say: The command runs.

  - name: run-with-overrides
    title: So does run --overrides
    role: fix
    steps:
      - kubectl: >-
          run task --image=busybox:1.37 --dry-run=server -o jsonpath={.spec.containers[0].resources.requests.cpu}
          --overrides='{"spec":{"containers":[{"name":"task","image":"busybox:1.37","resources":{"requests":{"cpu":"10m"}}}]}}'
        as: tried
      - expect: works && tried.stdout == '10m'
        say: The pod has its request.
