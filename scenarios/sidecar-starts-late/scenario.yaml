# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: The application starts before its sidecar proxy listens
tags: [probes, network]
level: intermediate
highlight: [command, initContainers, postStart]
symptoms:
  - "can't connect to remote host (127.0.0.1): Connection refused"
keywords: >-
  main container starts first, before istio-proxy or cloud-sql-proxy is ready; no network for the first
  seconds; dial tcp 127.0.0.1 connection refused; startup order, race; works after a restart;
  holdapplicationuntilproxystarts econnrefused cloudsql linkerd dapr daprd pgbouncer vault consul outbound
  egress boot initial attempt retry sleep sequence dependency operationalerror postgres injection
about: |
  **What you see.** Every new pod crashes once or twice at startup, and then runs well. Its first
  connection, to the database or through the service mesh, is refused on localhost. A Job fails
  outright.

  **Why.** The kubelet starts a pod's containers in order, but does not wait for one to be ready before
  it starts the next. The application races a sidecar such as Envoy, Istio's proxy or the Cloud SQL
  proxy, which is not up yet.

  **What to do.** From 1.29, make the proxy a native sidecar: an init container with `restartPolicy:
  Always` and a `startupProbe`. On any version, list it first with a `postStart` hook that waits until
  it listens, since the next container waits for that hook.
sources:
  - https://github.com/simple-container-com/api/pull/347
  - https://github.com/celo-org/celo-monorepo/pull/10084

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  exit_code: pod.status.containerStatuses.filter(c, c.name == 'app')[0].state.terminated.exitCode
  connected: exit_code == 0

x-steps:
  - &tried
    eventually: exit_code >= 0
    ask: The proxy is listed first. Is it there when the application connects?
    say: The application has made its one attempt.

cases:
  - name: first-connection-refused
    title: Being listed first does not make the proxy ready first
    role: pitfall
    steps:
      - kubectl: apply -f -
        stdin-file: ../../manifests/sidecar-starts-late/plain.yaml
        replace: {sleep 5: sleep 600}
        say: We make the proxy's start a long one, so that luck plays no part.
      - *tried
      - kubectl: logs app --container app
        until: result.stdout.contains('Connection refused')
      - expect: "!connected"
        say: No. The connection was refused.

  - name: post-start-wait
    title: A postStart hook on the proxy holds the application back
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/sidecar-starts-late/post-start.yaml
      - *tried
      - &connects
        expect: connected
        say: It is.

  - name: native-sidecar
    title: So does a native sidecar with a startup probe
    role: fix
    versions: ">=1.29"
    steps:
      - kubectl: apply -f ../../manifests/sidecar-starts-late/native.yaml
      - *tried
      - *connects
