# yaml-language-server: $schema=../../docs/scenario.schema.json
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
      - kubectl: apply -f ../../manifests/liveness-kills-slow-start/liveness.yaml
      - *killed

  - name: startup-probe
    title: A startup probe gives it time
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/liveness-kills-slow-start/startup.yaml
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
      - kubectl: apply -f ../../manifests/liveness-kills-slow-start/readiness.yaml
      - *killed
