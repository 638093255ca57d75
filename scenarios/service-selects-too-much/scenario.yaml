# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A Service also selects another component's pods, so some requests fail
tags: [network]
level: beginner
highlight: [selector, labels, targetPort]
symptoms:
  - Connection refused
keywords: >-
  random, intermittent errors, 502 on every other request; traffic routed to wrong pods, cron, metrics, test
  or Redis pods; extra endpoints; selector too broad, overlapping labels; half sometimes sporadic flaky
  alternating refresh robin percent econnrefused gateway upstream nginx ingress svc celery sidekiq
  selectorlabels helm shared canary unrelated
about: |
  **What you see.** Requests fail intermittently, about one in two, while the server's own log is clean.
  It may happen only while a migration Job or a CronJob runs. A request now and then reaches the wrong
  pod.

  **Why.** A Service sends traffic to every ready pod that has its labels, whatever owns the pod. Charts
  like to give all their workloads the same labels, so the worker or the Job becomes an endpoint too,
  though nothing listens there.

  **What to do.** Give each component a label of its own, and select on it. A named `targetPort` helps
  as well, since it leaves out pods without a port of that name.
sources:
  - https://github.com/storageos/helm-chart/pull/31
  - https://github.com/nextcloud/helm/pull/83

needs: {pod-security: baseline}
within: 3m
watch:
  pods: pods
define:
  some_fail: replies.stderr.contains('Connection refused')

x-steps:
  - &thirty-requests
    steps:
      - kubectl: exec client -- timeout 5 wget -qO- http://shop/hostname
        may-fail: true
        until: result.code == 0
        say: The Service has begun to answer.
      - kubectl: exec client -- sh -c 'for n in $(seq 30); do wget -qO- http://shop/hostname || true; done'
        as: replies
        ask: We send thirty requests. How many does the server get?
  - &all-served
    expect: "!some_fail && size(replies.stdout.findAll('web')) == 30"
    say: All thirty.

setup:
  - kubectl: apply -f ../../manifests/service-selects-too-much/pods.yaml
  - eventually: size(pods) == 3 && pods.all(p, ready(p))
    say: A web server and a queue worker are ready. Both have the label app=shop.

cases:
  - name: worker-gets-requests
    title: A share of the requests goes to the worker, and is refused
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/service-selects-too-much/by-app.yaml
      - *thirty-requests
      - expect: some_fail && replies.stdout.contains('web')
        say: Only some. The others went to the worker.

  - name: component-label
    title: A label for the component selects the server alone
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/service-selects-too-much/by-component.yaml
      - *thirty-requests
      - *all-served

  - name: named-port
    title: A named target port leaves out pods that lack it
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/service-selects-too-much/named-port.yaml
      - *thirty-requests
      - *all-served
