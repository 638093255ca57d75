# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A server on 127.0.0.1 answers inside its pod, and nowhere else
tags: [network, probes]
level: beginner
highlight: [command, readinessProbe]
symptoms:
  - Readiness probe failed
  - "connect: connection refused"
keywords: >-
  works from a shell inside the container, but pod IP gives connection refused; dial tcp; unreachable from
  outside or other pods; listen address, interface, host; flask uvicorn gunicorn django rails vite express
  fastapi nextjs netstat ss bound econnrefused upstream gateway nginx ingress wget locally lo
about: |
  **What you see.** The application works with `kubectl port-forward`, and `curl localhost` works inside
  the container. But its probes fail with connection refused, and neither the Service nor another pod
  can reach it.

  **Why.** Many servers bind to localhost by default. Probes and Services connect to the pod's IP
  address, on which nothing listens. `port-forward` and `exec` start inside the pod's network, so they
  are the two ways that work.

  **What to do.** Bind to all addresses, `0.0.0.0` or `::`. Declaring a `containerPort` changes nothing.
sources:
  - https://github.com/aws-samples/custom-scheduler-eks/issues/8
  - https://github.com/parca-dev/parca-agent/pull/1866

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/web
define:
  reachable: by_address.code == 0

x-steps:
  - &try-both
    steps:
      - eventually: running(pod) && has(pod.status.podIP)
        say: The pod runs.
      - kubectl: exec web -- wget -qO- http://127.0.0.1:8080/hostname
        may-fail: true
        until: result.code == 0
        say: Inside the pod, the server answers.
      - kubectl: exec web -- wget -qO- http://${{ pod.status.podIP }}:8080/hostname
        may-fail: true
        as: by_address
        ask: Does it answer on the pod's address, which probes and Services use?

cases:
  - name: never-ready
    title: The pod's address refuses, so the pod never gets ready
    role: pitfall
    watch:
      warnings: events --field-selector type=Warning
    steps:
      - kubectl: apply -f ../../manifests/listens-on-loopback/loopback.yaml
      - *try-both
      - eventually: warnings.exists(e, e.message.contains('connection refused'))
        say: The kubelet's probe is refused too.
      - expect: "!reachable && !ready(pod)"
        say: The pod is not ready, and gets no traffic.

  - name: all-addresses
    title: On all addresses, the same server is reached
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/listens-on-loopback/all-addresses.yaml
      - *try-both
      - eventually: reachable && ready(pod)
        say: It answers, and the pod is ready.
