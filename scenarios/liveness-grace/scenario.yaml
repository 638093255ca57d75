# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A failed liveness probe waits out the pod's whole grace period
tags: [probes]
level: intermediate
highlight: [terminationGracePeriodSeconds, livenessProbe]
keywords: >-
  hung, deadlocked, unhealthy container takes very long, an hour to be restarted after failing its health
  check; restart delayed by a long termination grace period; frozen freeze unresponsive wedged stuck sigterm
  sigkill killing livenessprobe minutes lag promptly immediately recover zombie prestop failurethreshold
  detected slowly
about: |
  The liveness probe notices a hung process within seconds, and the restart comes much later: an
  hour later, if the pod is given an hour to drain its connections.

  The kubelet stops an unhealthy container as it stops any other. It sends TERM, waits for
  `terminationGracePeriodSeconds`, and only then sends KILL. A hung process does not act on TERM,
  so the time that was meant for an orderly shutdown becomes downtime.

  From 1.25, give the probe a `terminationGracePeriodSeconds` of its own. The pod's still applies
  to deletions. An older cluster refuses that field, or drops it without a word.
sources: [https://github.com/kubernetes/kubernetes/issues/64715]
needs: {pod-security: baseline}
watch:
  pod: pod/app
define:
  app: pod.status.containerStatuses[0]
  # Both times are read from the node's clock.
  hung_for: timestamp(app.state.running.startedAt) - timestamp(hang.stdout.trim())
  waited_out_the_grace_period: hung_for.getSeconds() >= pod.spec.terminationGracePeriodSeconds

x-hang: &hang-until-restarted
  steps:
    - eventually: running(pod)
      within: 2m
      say: The application runs.
    - kubectl: exec app -- sh -c 'date -u +%FT%TZ; touch /tmp/hung'
      as: hang
      say: The application hangs. From now on it fails its probe, and ignores TERM.
    - eventually: app.restartCount == 1 && has(app.state.running)
      within: 2m
      ask: The probe runs every two seconds. How long until the container is replaced?
      say: The kubelet has replaced the container.
    # If the kubelet collects garbage just as the new container starts, the old one's state is never reported.
    - expect: "!has(app.lastState.terminated) || app.lastState.terminated.exitCode == 137"
      say: It took a KILL to end the old one.
    - measure: {hung for: hung_for}

cases:
  - name: slow-restart
    title: The hung container lives for the pod's 30 seconds of grace
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/liveness-grace/pod.yaml
      - *hang-until-restarted
      - expect: waited_out_the_grace_period
        say: It hung for all of the pod's grace period.

  - name: server-support
    title: The API server keeps a probe's grace period from 1.25
    steps:
      - kubectl: >-
          create -f ../../manifests/liveness-grace/probe-grace.yaml --dry-run=server
          -o jsonpath={.spec.containers[0].livenessProbe.terminationGracePeriodSeconds}
        may-fail: true
        as: tried
      - record:
          grace period of a probe: "tried.code != 0 ? 'refused' : tried.stdout == '' ? 'dropped' : 'kept'"
      - expect: tried.code == 0 || tried.stderr.contains('unknown field')
        say: If it is refused, then as an unknown field.
      - expect: (tried.stdout == '2') == (version.minor >= 25)
        say: The field is kept from 1.25.

  - name: probe-grace
    title: The probe's own grace period cuts the wait to seconds
    role: fix
    versions: ">=1.25"
    steps:
      - kubectl: apply -f ../../manifests/liveness-grace/probe-grace.yaml
        say: This pod has an hour of grace, and its probe two seconds.
      - *hang-until-restarted
      - expect: "!waited_out_the_grace_period"
        say: That took less than the pod's grace period.

  - name: probe-grace-too-early
    title: Before 1.25 the probe's grace period is dropped, and the wait remains
    role: caveat
    versions: "<1.25"
    steps:
      - kubectl: apply --validate=false -f -
        stdin-file: ../../manifests/liveness-grace/probe-grace.yaml
        replace: {"terminationGracePeriodSeconds: 3600": "terminationGracePeriodSeconds: 30"}
      - expect: "!('terminationGracePeriodSeconds' in pod.spec.containers[0].livenessProbe)"
        say: The pod was stored without the probe's grace period.
      - *hang-until-restarted
      - expect: waited_out_the_grace_period
        say: It hung for all of the pod's grace period.
