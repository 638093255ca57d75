# yaml-language-server: $schema=../docs/scenario.schema.json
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
      - kubectl: apply -f ../manifests/listens-on-loopback/loopback.yaml
      - *try-both
      - eventually: warnings.exists(e, e.message.contains('connection refused'))
        say: The kubelet's probe is refused too.
      - expect: "!reachable && !ready(pod)"
        say: The pod is not ready, and gets no traffic.

  - name: all-addresses
    title: On all addresses, the same server is reached
    role: fix
    steps:
      - kubectl: apply -f ../manifests/listens-on-loopback/all-addresses.yaml
      - *try-both
      - eventually: reachable && ready(pod)
        say: It answers, and the pod is ready.

exercise:
  title: The shop works for its developer, and for nobody else
  task: |
    The developer of `web` has tried it with `kubectl port-forward`, and says that it works. Yet this is refused:

        kubectl exec deployment/client -- wget -qO- http://web/hostname

    Make `web` answer at that address.
  hints:
    - Does the Service have an endpoint? If so, send the request from `client` straight to that address.
    - See what listens in the pod, with `kubectl exec deployment/web -- netstat -ltn`.
    - Other pods cannot reach 127.0.0.1 of this one. Find where the server gets that address, and give it `0.0.0.0`.
  watch:
    web: deployment/web
    client: deployment/client
    pods: pods -l app=web
  steps:
    - kubectl: apply -f ../manifests/listens-on-loopback/exercise/app.yaml
    - eventually: rolledOut(web) && rolledOut(client)
    - kubectl: exec deployment/web -- wget -qO- http://127.0.0.1:8080/hostname
      may-fail: true
      until: result.code == 0
    - kubectl: exec deployment/client -- timeout 3 wget -qO- http://${{ pods[0].status.podIP }}:8080/hostname
      may-fail: true
      until: result.stderr.contains('Connection refused')
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - eventually: rolledOut(web) && size(pods) == web.spec.replicas
      say: Its pod is ready.
    - kubectl: exec deployment/client -- timeout 3 wget -qO- http://web/hostname
      may-fail: true
      until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
      within: 15s
      say: It answers `client` at `http://web`.
  solution:
    - kubectl: exec deployment/web -- netstat -ltn
      say: The server listens on 127.0.0.1. `port-forward` connects there, but a Service uses the pod's address.
    - kubectl: set env deployment/web HOST=0.0.0.0
      say: Now it listens on all of the pod's addresses.

detect:
  - name: unreachable
    severity: warning
    pitfall: never-ready
    mended-by: all-addresses
    # The ports that its command line binds to the loopback address.
    each: >-
      (container.command + container.args).map(word, string(word)).join(' ')
      .findAll(r'(?i)((listen|bind|addr)[a-z._-]*|-p|-b)[= ](127\.0\.0\.1|localhost):[0-9]+')
      .map(found, int(found.find('[0-9]+$'))).distinct()
    define:
      names: "[item] + container.ports.filter(p, p.containerPort == item && has(p.name)).map(p, p.name)"
      probes: >-
        ['startupProbe', 'livenessProbe', 'readinessProbe'].filter(p, p in container
        && ['httpGet', 'tcpSocket', 'grpc'].exists(how, how in container[p] && container[p][how].port in names
        && container[p][how].?host.orValue('') == ''))
      services: >-
        selectedBy.filter(s, s.kind == 'Service' && container.ports.exists(p, p.containerPort == item)
        && s.spec.ports.exists(p, p.targetPort in names))
      # A proxy beside it may take the same port on the pod's address.
      is_shared: >-
        pod.spec.containers.exists(c, c.name != container.name && (c.ports.exists(p, p.containerPort == item)
        || (c.command + c.args).exists(word, string(word).matches(r'[)\]]:' + string(item) + r'\b'))))
    when: (size(probes) > 0 || size(services) > 0) && !is_shared
    at: "container.${{ size(container.args) > 0 ? 'args' : 'command' }}"
    message: >-
      `${{ container.name }}` is told to listen on port ${{ item }} of the loopback address. Unless something else takes
      that port on the pod's address, ${{ size(probes) > 0 ? 'its `' + probes[0] + '`'
      : 'the Service `' + services[0].metadata.name + '`' }} is refused.
    fix: Bind to `0.0.0.0:${{ item }}`.
