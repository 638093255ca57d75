# yaml-language-server: $schema=../docs/scenario.schema.json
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
  - kubectl: apply -f ../manifests/service-selects-too-much/pods.yaml
  - eventually: size(pods) == 3 && pods.all(p, ready(p))
    say: A web server and a queue worker are ready. Both have the label app=shop.

cases:
  - name: worker-gets-requests
    title: A share of the requests goes to the worker, and is refused
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/service-selects-too-much/by-app.yaml
      - *thirty-requests
      - expect: some_fail && replies.stdout.contains('web')
        say: Only some. The others went to the worker.

  - name: component-label
    title: A label for the component selects the server alone
    role: fix
    steps:
      - kubectl: apply -f ../manifests/service-selects-too-much/by-component.yaml
      - *thirty-requests
      - *all-served

  - name: named-port
    title: A named target port leaves out pods that lack it
    role: fix
    steps:
      - kubectl: apply -f ../manifests/service-selects-too-much/named-port.yaml
      - *thirty-requests
      - *all-served

exercise:
  title: About every second request to the shop fails
  task: |
    All pods are ready, and none has restarted. Yet this fails about every second time:

        kubectl exec deployment/client -- wget -qO- http://shop/hostname

    Make `web` answer every request. The shop needs its `worker` too, so keep that running and ready.
  hints:
    - Where does the Service send its requests? Look at `kubectl describe service shop`.
    - Find each of its endpoints in `kubectl get pods -o wide --show-labels`. Does each of these pods listen?
    - The Service's selector also fits the worker. Add a label that only the web server has.
  watch:
    web: deployment/web
    worker: deployment/worker
    client: deployment/client
    slices: endpointslices -l kubernetes.io/service-name=shop
  define:
    backends: >-
      slices.filter(s, s.?endpoints.orValue(null) != null && s.?ports.orValue(null) != null && size(s.ports) > 0)
      .map(s, s.endpoints).flatten()
  steps:
    - kubectl: apply -f ../manifests/service-selects-too-much/exercise/app.yaml
    - eventually: rolledOut(web) && rolledOut(worker) && rolledOut(client)
    - kubectl: exec deployment/client -- sh -c 'for n in $(seq 20); do timeout 3 wget -qO- http://shop/hostname || true; done'
      until: result.stdout.contains('web-') && result.stderr.contains('Connection refused')
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - expect: worker != null && worker.spec.replicas > 0
      say: The Deployment `worker` asks for a pod.
    - eventually: rolledOut(web) && rolledOut(worker)
      say: Both are ready.
    - kubectl: exec deployment/client -- sh -ec 'for n in $(seq 30); do timeout 3 wget -qO- http://shop/hostname; done'
      may-fail: true
      until: result.code == 0 && size(result.stdout.findAll('(?m)^web-')) == 30
      within: 15s
      say: "`web` answers thirty requests in a row."
    - eventually: size(backends) > 0 && backends.all(e, e.targetRef.name.startsWith('web-'))
      within: 15s
      say: That holds for any client and any number of requests.
  solution:
    - kubectl: get pods -l app=shop --show-labels
      say: The Service selects `app=shop`. The worker has that label too, and does not listen.
    - kubectl: set selector service shop app=shop,component=web
      say: One more label leaves the worker out.

detect:
  - name: other-pods
    severity: warning
    # Clients of a headless Service often name one pod, and a chart's test runs only when asked.
    note-when: >-
      object.spec.?clusterIP.orValue('') == 'None'
      || strangers.all(w, w.metadata.annotations[?'helm.sh/hook'].orValue('').contains('test'))
    pitfall: worker-gets-requests
    mended-by: [component-label, named-port]
    kinds: Service
    each: object.spec.ports
    define:
      declared: >-
        selected.map(w, {'workload': w, 'ports': (w.pod.spec.containers + w.pod.spec.initContainers)
        .map(c, c.ports).flatten().filter(p, p.?containerPort.orValue(0) == item.targetPort)})
      servers: declared.filter(d, size(d.ports) > 0).map(d, d.workload)
      strangers: declared.filter(d, size(d.ports) == 0 && d.workload.spec.?replicas.orValue(1) != 0).map(d, d.workload)
      names: declared.map(d, d.ports).flatten().map(p, p.?name.orValue('')).distinct()
      by_name: size(names) == 1 && names[0] != ''
      labels: servers[0].pod.metadata.labels
      # Those that tell the servers from the others, and do not change with each release.
      keys: >-
        labels.filter(k, !k.matches('version|chart')
        && servers.all(w, w.pod.metadata.labels[?k].orValue(null) == labels[k])
        && strangers.all(w, w.pod.metadata.labels[?k].orValue(null) != labels[k])).sort()
      narrowed: >-
        labels.transformMap(k, v, k in object.spec.selector || (!by_name && size(keys) > 0 && k == keys[0]), v)
    when: >-
      size(selected) > 1 && type(item.targetPort) == int && object.spec.type != 'ExternalName'
      && size(servers) > 0 && size(strangers) > 0
    at: object.spec.selector
    message: >-
      Beside `${{ servers[0].metadata.name }}`, the Service `${{ object.metadata.name }}` selects the pods of the
      ${{ strangers[0].kind }} `${{ strangers[0].metadata.name }}`, which declare no port ${{ item.targetPort }}.
      Unless they listen there, a share of the connections is refused while they are ready.
    fix: >-
      ${{ by_name ? 'Set `targetPort: ' + names[0] + '`, which leaves out pods without a port of that name.'
      : size(keys) > 0 ? 'Add `' + keys[0] + ': ' + string(labels[keys[0]]) + '` to the selector.'
      : 'Give the pods of `' + servers[0].metadata.name + '` a label of their own, and add it to the selector.' }}
    patch:
      object.spec.selector: ${{ narrowed }}
      object.spec.ports[${{ index }}].targetPort: "${{ by_name ? names[0] : item.targetPort }}"
    proof:
      with: "[servers[0], strangers[0]]"
      vars:
        port: item.port
        server: servers[0].metadata.name
        stranger: strangers[0].metadata.name
      watch: {pods: pods}
      define:
        # One name may begin with the other, so a pod belongs to the longest that fits.
        owners: >-
          pods.filter(p, ready(p)).map(p, ['', server, stranger].filter(n, p.metadata.name.startsWith(n))
          .sortBy(n, -size(n))[0])
      setup:
        - kubectl: apply -f ${{ others }}
        - kubectl: create job ${{ stranger }} --from=cronjob/${{ stranger }}
          may-fail: true
        - kubectl: run kubelore-client --image=busybox:1.37 -- sh -c 'trap exit TERM; sleep 3600 & wait'
        - eventually: >-
            server in owners && stranger in owners
            && pods.exists(p, p.metadata.name == 'kubelore-client' && ready(p))
        - kubectl: apply -f ${{ manifest }}
        - kubectl: exec kubelore-client -- timeout 5 wget -qO- http://${{ name }}:${{ port }}/hostname
          may-fail: true
          until: result.code == 0
        - kubectl: >-
            exec kubelore-client --
            sh -c 'for n in $(seq 100); do wget -qO- "$0" || true; done' http://${{ name }}:${{ port }}/hostname
          as: replies
      pitfall:
        - expect: replies.stderr.contains('Connection refused') && replies.stdout != ''
          say: Of a hundred requests, some are answered and some are refused.
      fix:
        - expect: size(replies.stdout.trim().split('\n')) == 100
          say: All hundred are answered.
