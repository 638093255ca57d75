# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A liveness probe that tests the database restarts every replica at once
tags: [probes]
level: intermediate
highlight: [livenessProbe, readinessProbe]
symptoms:
  - Liveness probe failed
  - failed liveness probe, will be restarted
keywords: >-
  all pods restart together, simultaneously, when the database, upstream or external backend is slow,
  unavailable or has an outage; health check; restart storm; HTTP probe failed with statuscode 503; postgres
  mysql redis mongodb kafka rds db failover maintenance blip hiccup actuator healthz livenessprobe fleet mass
  downstream thundering herd crashloopbackoff microservices
about: |
  **What you see.** The database or the cache is down for a moment, and all pods of the application
  restart at the same time. The outage cascades: it lasts longer than its cause, while they back off and
  warm up.

  **Why.** The health endpoint checks a dependency, and the liveness probe calls it. Every replica
  shares that dependency, so all fail together, and a restart cannot mend what is outside the container.

  **What to do.** Let liveness test only the process itself. If a pod is useless without the database,
  test that in the readiness probe, from which it recovers without a restart.
sources:
  - https://github.com/vectorize-io/hindsight/issues/3329
  - https://github.com/super-productivity/super-productivity/issues/9599

needs: {pod-security: baseline}
within: 3m
watch:
  pods: pods -l app=web
  db: pod/db
  events: events --field-selector involvedObject.kind=Pod
define:
  restarted: size(pods.filter(p, p.status.containerStatuses[0].restartCount > 0))

x-steps:
  - &database-fails
    steps:
      - eventually: size(pods) == 2 && pods.all(p, ready(p))
        say: Both replicas are ready.
      - kubectl: exec db -- rm /tmp/up
        ask: The database stops answering. What happens to the replicas?

setup:
  - kubectl: apply -f ../../manifests/liveness-shared-dependency/database.yaml
  - eventually: ready(db)

cases:
  - name: all-restart
    title: Both replicas are killed
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/liveness-shared-dependency/liveness-tests-database.yaml
      - *database-fails
      - eventually: events.exists(e, e.message.contains('failed liveness probe'))
      - eventually: restarted == 2
        say: Both are restarted, though nothing was wrong with them.

  - name: readiness-instead
    title: With the check in the readiness probe, they wait and recover
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/liveness-shared-dependency/readiness-tests-database.yaml
      - *database-fails
      - eventually: "!pods.exists(p, ready(p))"
        say: They leave their Service.
      - kubectl: exec db -- touch /tmp/up
        say: The database is back.
      - eventually: pods.all(p, ready(p))
      - expect: restarted == 0
        say: So are both replicas, without a restart.
