# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A probe has one second, so a healthy but slow check fails
tags: [probes]
level: beginner
highlight: [readinessProbe, timeoutSeconds]
symptoms:
  - context deadline exceeded (Client.Timeout exceeded while awaiting headers)
keywords: >-
  readiness or liveness probe failed, command timed out after 1s; health check is slow, flaky under load;
  random restarts; i/o timeout, request canceled; unhealthy readinessprobe livenessprobe healthz healthcheck
  intermittent sporadic occasionally spike peak traffic latency gc pause curl manually pg_isready mongosh
  celery ping default
about: |
  **What you see.** Pods flap between ready and not ready, or restart, mostly under load. When you call
  the health endpoint yourself, it answers 200. The events say that the probe timed out.

  **Why.** `timeoutSeconds` is 1 unless you set it, however long the period is. An answer that comes
  later counts as a failure. Before 1.20 an exec probe had no limit at all, so an old one may fail with
  `command timed out` after an upgrade.

  **What to do.** Set `timeoutSeconds` well above what the check takes on a busy pod, and keep the check
  cheap.
sources:
  - https://github.com/kubernetes/kubernetes/pull/94115
  - https://github.com/Azure/AKS/issues/2256

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/web
define:
  gets_traffic: ready(pod)

cases:
  - name: never-ready
    title: A check that takes two seconds never passes
    role: pitfall
    watch:
      warnings: events --field-selector type=Warning
    steps:
      - kubectl: apply -f ../../manifests/probe-timeout-one-second/default-timeout.yaml
      - eventually: running(pod)
      - kubectl: exec web -- wget -qO- http://127.0.0.1:8080/cgi-bin/health
        may-fail: true
        until: result.code == 0 && result.stdout.contains('healthy')
        say: Asked by hand, the server is healthy.
      - eventually: warnings.exists(e, e.message.contains('Client.Timeout exceeded'))
        ask: The probe runs every three seconds, and the check takes two. Does it pass?
        say: No. The kubelet gives up after one.
      - expect: "!gets_traffic && pod.spec.containers[0].readinessProbe.timeoutSeconds == 1"
        say: The pod is not ready. The limit is a default that the manifest does not show.

  - name: longer-timeout
    title: With a longer timeout it passes
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/probe-timeout-one-second/longer-timeout.yaml
      - eventually: gets_traffic
        say: The pod is ready.
