# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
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
    stdin-file: ../../manifests/probe-timeout-one-second/exercise/app.yaml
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
