# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: The liveness probe kills a program that is still starting
tags: [probes]
level: beginner
highlight: [livenessProbe, startupProbe, readinessProbe]
symptoms:
  - Liveness probe failed
  - failed liveness probe, will be restarted
keywords: >-
  app needs a minute to boot and is killed halfway, before it is up; restart loop; Java, Spring, warm-up,
  initialization; health check too early, initialDelaySeconds; Unhealthy, Killing; jvm tomcat jenkins keycloak
  elasticsearch sonarqube loading model wal replay recovery sigterm interrupted prematurely livenessprobe
  refused dial actuator initializing heavy midway
about: |
  **What you see.** A pod restarts again and again and ends in CrashLoopBackOff, with exit code 137 or
  143. Its log shows no error: it just breaks off during startup. It began when the data grew, a
  migration took long, or the node was busy.

  **Why.** Liveness probing begins as soon as the container does. A slow application that does not
  listen yet fails like a hung one, is killed before it has finished booting, and starts from nothing.

  **What to do.** Add a `startupProbe` whose `failureThreshold` times `periodSeconds` covers the slowest
  start. Liveness begins only after it has passed. A readiness probe does not hold liveness back.
sources:
  - https://github.com/treeverse/charts/issues/143
  - https://github.com/cozystack/cozystack/pull/1996

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
  events: events --field-selector involvedObject.name=app
define:
  restarted: pod.status.containerStatuses[0].restartCount > 0

x-steps:
  - &killed
    steps:
      - eventually: events.exists(e, e.message.contains('failed liveness probe'))
        ask: The program is healthy, and still loading. What does the kubelet do?
        say: After three failed probes it kills the container.
      - eventually: restarted
        say: The loading starts again.

cases:
  - name: killed-while-loading
    title: The container is restarted before it can listen
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/liveness-kills-slow-start/liveness.yaml
      - *killed

  - name: startup-probe
    title: A startup probe gives it time
    role: fix
    steps:
      - kubectl: apply -f ../manifests/liveness-kills-slow-start/startup.yaml
      - eventually: running(pod) && events.exists(e, e.message.startsWith('Startup probe failed') && e.count > 5)
        say: The start has taken longer than the liveness probe would allow.
      - kubectl: exec app -- touch /tmp/loaded
        say: The loading ends.
      - eventually: ready(pod)
      - expect: "!restarted"
        say: The pod is ready, without a restart.

  - name: readiness-probe
    title: A readiness probe does not hold liveness back
    role: caveat
    steps:
      - kubectl: apply -f ../manifests/liveness-kills-slow-start/readiness.yaml
      - *killed

exercise:
  title: The pod restarts again and again, and logs no error
  task: |
    Since the shop has more products, the pod of `catalogue` restarts again and again. Its log shows no error.

    Make it come up without a restart, with the same image. A server that stops answering later must still be restarted
    within a minute. The check replaces the pod, and tries both.
  hints:
    - Who ends the container? Read the events in `kubectl describe pod -l app=catalogue`.
    - Compare the time that the log announces with the time that the line `Liveness:` allows.
    - A `startupProbe` holds the liveness probe back until it has passed once.
  watch:
    catalogue: deployment/catalogue
    pods: pods -l app=catalogue
  define:
    # Every pod is of the latest template.
    up_to_date: >-
      catalogue.status.observedGeneration == catalogue.metadata.generation && catalogue.status.updatedReplicas == catalogue.spec.replicas
      && size(pods) == catalogue.spec.replicas && !pods.exists(p, terminating(p))
    has_restarted: pods.exists(p, p.status.containerStatuses.exists(c, c.restartCount > 0))
  steps:
    - image:
        push: catalogue:v1
        files:
          /app/catalogue: |
            #!/bin/sh
            trap exit TERM
            echo 'loading 48000 products, which takes about 15 seconds'
            sleep 15 & wait $!
            httpd -f -p 8080 -h /etc &
            echo $! > /tmp/server.pid
            echo listening on 8080
            sleep 2147483647 & wait
      as: program
    - kubectl: apply -f -
      stdin-file: ../manifests/liveness-kills-slow-start/exercise/app.yaml
      replace: {"busybox:1.37": "${{ program.ref }}"}
    - eventually: has_restarted
  within: 75s
  solved:
    - expect: catalogue != null && catalogue.spec.replicas > 0
      say: The Deployment `catalogue` asks for a pod.
    - expect: catalogue.spec.template.spec.containers.exists(c, c.image == program.ref)
      say: It runs the same image as before.
    - expect: catalogue.spec.template.spec.containers.exists(c, has(c.livenessProbe))
      say: Something would still restart a server that stops answering.
    - kubectl: delete pods -l app=catalogue
      say: Its pod can be replaced.
    - eventually: up_to_date && (pods.all(p, running(p)) || has_restarted)
      say: A new pod starts.
    - eventually: up_to_date && (pods.all(p, ready(p)) || has_restarted)
      say: Its start comes to an end.
    - expect: "!has_restarted"
      say: It is not restarted on the way.
    # Without a readiness probe, a pod is ready before its server listens.
    - kubectl: exec deployment/catalogue -- sh -c 'test -s /tmp/server.pid && wget -qO- http://127.0.0.1:8080/hostname'
      may-fail: true
      until: result.code == 0
      within: 45s
      say: The server answers.
    - expect: "!has_restarted"
      say: It still has not been restarted.
    - kubectl: exec deployment/catalogue -- sh -c 'kill $(cat /tmp/server.pid)'
      say: The server can be made to stop answering.
    - eventually: has_restarted
      say: Then it is restarted.
  solution:
    - kubectl: >-
        patch deployment catalogue --type=json -p
        '[{"op":"add","path":"/spec/template/spec/containers/0/startupProbe",
        "value":{"httpGet":{"path":"/hostname","port":8080},"periodSeconds":2,"timeoutSeconds":5,"failureThreshold":60}}]'
      say: >-
        The liveness probe gave up after four seconds of a start that takes fifteen. A startup probe holds it back for up
        to two minutes, and leaves it as strict afterwards.

detect:
  - name: no-startup-probe
    severity: warning
    pitfall: killed-while-loading
    mended-by: startup-probe
    define:
      probe: container.livenessProbe
      # The first probe can come up to one period after the delay.
      earliest: probe.initialDelaySeconds + (probe.failureThreshold - 1) * probe.periodSeconds
      expected: container.?readinessProbe.?initialDelaySeconds.orValue(0)
      is_slower: expected > earliest + probe.periodSeconds
    when: has(container.livenessProbe) && !has(container.startupProbe) && (earliest < 30 || is_slower)
    note-when: "!is_slower"
    at: container.livenessProbe
    message: >-
      If `${{ container.name }}` takes more than about ${{ earliest + probe.periodSeconds }} seconds to start, its
      liveness probe kills it, again and again.${{ is_slower
      ? ' Its readiness probe expects a start of ' + string(expected) + ' seconds.' : '' }}
    fix: Add a `startupProbe` with the same check, whose `failureThreshold` covers the slowest start.
    patch:
      container.startupProbe: >-
        ${{ probe.transformMap(k, v, k in ['exec', 'httpGet', 'tcpSocket', 'grpc', 'timeoutSeconds'], v) }}
      container.startupProbe.failureThreshold: ${{ 30 + expected / 10 }}
