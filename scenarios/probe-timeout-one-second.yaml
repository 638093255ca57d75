# yaml-language-server: $schema=../docs/scenario.schema.json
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
      - kubectl: apply -f ../manifests/probe-timeout-one-second/default-timeout.yaml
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
      - kubectl: apply -f ../manifests/probe-timeout-one-second/longer-timeout.yaml
      - eventually: gets_traffic
        say: The pod is ready.

exercise:
  title: The server says that it is healthy, and is never ready
  task: |
    The pod of `web` never gets ready. Yet it is healthy when you ask it:

        kubectl exec deployment/web -- wget -qO- http://127.0.0.1:8080/cgi-bin/health

    Make it ready, with the same image. When that page reports a fault, the pod must stop being ready within 45 seconds.
    The check tries that.
  hints:
    - What do the events in `kubectl describe pod -l app=web` say?
    - Time the request by hand, and compare that with the line `Readiness:` of the same output.
    - The page takes two seconds, and a probe gets one unless it has `timeoutSeconds`.
  watch:
    web: deployment/web
    pods: pods -l app=web
    failures: events --field-selector reason=Unhealthy
  may-stay-empty: [failures]
  define:
    # Every pod is of the latest template.
    up_to_date: >-
      web.status.observedGeneration == web.metadata.generation && web.status.updatedReplicas == web.spec.replicas
      && size(pods) == web.spec.replicas && !pods.exists(p, terminating(p))
    times_out: >-
      failures.exists(e, e.message.matches('Timeout|deadline exceeded|timed out') && e.?count.orValue(1) > 1
      && pods.exists(p, p.metadata.uid == e.involvedObject.uid))
  steps:
    - image:
        push: shop:v1
        files:
          /app/web: |
            #!/bin/sh
            trap exit TERM
            httpd -f -p 8080 -h /www & wait
          /www/cgi-bin/health: |
            #!/bin/sh
            sleep 2
            if test -e /tmp/fault; then
              printf 'HTTP/1.0 503 Service Unavailable\r\n\r\nunhealthy\n'
            else
              printf 'Content-Type: text/plain\r\n\r\nhealthy\n'
            fi
      as: program
    - kubectl: apply -f -
      stdin-file: ../manifests/probe-timeout-one-second/exercise/app.yaml
      replace: {"busybox:1.37": "${{ program.ref }}"}
    - eventually: times_out
    - kubectl: exec deployment/web -- wget -qO- http://127.0.0.1:8080/cgi-bin/health
      until: result.stdout.trim() == 'healthy'
    - expect: size(pods) == 1 && !ready(pods[0])
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - expect: web.spec.template.spec.containers.exists(c, c.image == program.ref)
      say: It runs the same image as before.
    - eventually: up_to_date && pods.all(p, running(p))
      say: Its pod runs.
    - let: {tried: "pods[0].metadata.name"}
    # An interrupted check may have left the file.
    - &no-fault
      kubectl: exec ${{ tried }} -- rm -f /tmp/fault
      say: The server reports no fault.
    - eventually: pods.exists(p, ready(p) && p.metadata.name == tried) || times_out
      say: The kubelet judges the pod.
    - expect: pods.exists(p, ready(p) && p.metadata.name == tried)
      say: The pod is ready.
    - kubectl: exec ${{ tried }} -- touch /tmp/fault
      say: The server can be made to report a fault.
    - kubectl: wait pod/${{ tried }} --for=condition=Ready=false --timeout=50s
      may-fail: true
      as: withdrawn
      say: The check waits for the effect.
    - {<<: *no-fault, say: The fault is taken away again.}
    - expect: withdrawn.code == 0
      say: While it had the fault, the pod stopped being ready.
    - eventually: pods.exists(p, ready(p) && p.metadata.name == tried)
      say: It is ready again.
  solution:
    - kubectl: >-
        patch deployment web --type=json -p
        '[{"op":"add","path":"/spec/template/spec/containers/0/readinessProbe/timeoutSeconds","value":10}]'
      say: The page takes two seconds, and a probe has one by default. Ten leave room for a busy day.

detect:
  - name: one-second
    severity: warning
    pitfall: never-ready
    mended-by: longer-timeout
    define:
      hasty: >-
        ['livenessProbe', 'readinessProbe', 'startupProbe'].filter(p,
        p in container && container[p].timeoutSeconds <= 1 && !has(container[p].tcpSocket))
      # These start a virtual machine or load a framework each time.
      slow: >-
        hasty.filter(p, container[p].?exec.?command.orValue([]).exists(word, string(word).matches(
        r'(^|[ /])(mongosh|rabbitmqctl|rabbitmq-diagnostics|nodetool|cqlsh|celery|airflow|java|kafka-\S+\.sh)( |$)')))
      named: "size(slow) > 0 ? slow : hasty"
    when: size(hasty) > 0
    note-when: size(slow) == 0
    at: container.${{ named[0] }}.timeoutSeconds
    message: >-
      The `${{ named.join('` and `') }}` of `${{ container.name }}` ${{ size(named) == 1 ? 'has' : 'have' }} one
      second${{ size(slow) > 0 ? ', for a program that is slow to start' : '' }}. If the check takes longer, it fails,
      however healthy the container is.
    fix: Set `timeoutSeconds` well above what the check takes on a busy pod.
    patch:
      container.${{ named[0] }}.timeoutSeconds: 10
      container.${{ named[size(named) / 2] }}.timeoutSeconds: 10
      container.${{ named[size(named) - 1] }}.timeoutSeconds: 10
