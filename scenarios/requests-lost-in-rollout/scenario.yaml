# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A rolling update loses requests, though a ready pod exists throughout
tags: [network, rollout]
level: intermediate
highlight: [lifecycle, strategy, trap]
keywords: >-
  502, 503, 504 bad gateway, connection reset or refused, dropped requests, brief downtime during each
  deployment or rolling restart; zero downtime; traffic sent to a terminating pod; graceful shutdown; 5xx
  econnreset econnrefused eof upstream prematurely closed peer nginx ingress alb istio deregistration draining
  inflight sigterm blip spike k6 redeploy socket endpoints
about: |
  The Deployment has a readiness probe and never drops below its replicas. Still, each rollout
  shows as a burst of errors at the clients.

  When a pod is deleted, two things start side by side: the kubelet sends TERM, and every node's
  proxy learns that the pod has left its Service. Neither waits for the other. A server that exits
  on TERM cuts off the requests that it is serving, and fails those that are still sent its way.

  Delay the TERM with a `preStop` hook that sleeps for longer than the proxies need, plus your
  slowest request. The pod goes on serving while its traffic moves away. The hook that counts is
  the old pod's, so the rollout that adds it still loses requests.
sources: [https://github.com/kubernetes/kubernetes/issues/86280]
needs: {pod-security: baseline}
watch:
  web: deployment/web
  servers: pods -l app=web
  client: pod/client
define:
  answers: log.stdout.split('\n')
  lost: size(answers.filter(line, line.startsWith('lost')))

setup:
  - kubectl: apply -f ../../manifests/requests-lost-in-rollout/service.yaml

x-start: &start-the-traffic
  steps:
    - eventually: rolledOut(web) && ready(servers[0])
      within: 2m
      say: The server is ready.
    - let: {old: "servers[0].metadata.name"}
    - kubectl: apply -f ../../manifests/requests-lost-in-rollout/client.yaml
      say: Sixteen callers send one request after another through the Service. Each takes six seconds.
    - eventually: running(client)
      within: 2m
      say: The client runs.
    - kubectl: logs client
      until: result.stdout.contains('served by ' + old)
      as: before
      say: The first answers arrive.
    - expect: "!before.stdout.contains('lost')"
      say: So far every request is answered.
x-count: &count-the-losses
  steps:
    - eventually: size(servers) == 1 && servers[0].metadata.name != old && ready(servers[0])
      within: 3m
      say: The rollout is over.
    - kubectl: logs client
      until: result.stdout.contains('served by ' + servers[0].metadata.name)
      say: The new pod answers.
    - kubectl: exec client -- touch /tmp/stop
      say: The callers finish their last requests.
    - eventually: client.status.phase == 'Succeeded'
      say: Every request is accounted for.
    - kubectl: logs client
      as: log
      ask: The old pod was stopped only once the new one was ready. Was every request answered?
    - measure:
        requests lost: lost
        requests served: size(answers.filter(line, line.startsWith('served')))

cases:
  - name: exits-on-term
    title: A server that exits on TERM loses requests
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/requests-lost-in-rollout/server.yaml
      - *start-the-traffic
      - kubectl: rollout restart deployment/web
      - *count-the-losses
      - expect: lost > 0
        say: ${{ lost }} requests were lost.

  - name: prestop-delay
    title: With a preStop delay, the same server loses none
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/requests-lost-in-rollout/server-with-prestop.yaml
      - *start-the-traffic
      - kubectl: rollout restart deployment/web
      - *count-the-losses
      - expect: lost == 0
        say: No request was lost.

  - name: adding-the-delay
    title: The rollout that adds the delay still loses requests
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/requests-lost-in-rollout/server.yaml
      - *start-the-traffic
      - kubectl: apply -f ../../manifests/requests-lost-in-rollout/server-with-prestop.yaml
        say: The new pod has the hook. The pod that is stopped does not.
      - *count-the-losses
      - expect: lost > 0
        say: ${{ lost }} requests were lost.
