# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
        selected.map(w, {'workload': w, 'ports':
        containers(w.pod).map(c, c.ports).flatten().filter(p, p.?containerPort.orValue(0) == item.targetPort)})
      servers: declared.filter(d, size(d.ports) > 0).map(d, d.workload)
      strangers: declared.filter(d, size(d.ports) == 0 && d.workload.spec.?replicas.orValue(1) != 0).map(d, d.workload)
      names: declared.map(d, d.ports).flatten().map(p, p.?name.orValue('')).distinct()
      by_name: size(names) == 1 && names[0] != ''
      labels: servers[0].pod.metadata.labels
      # Those that tell the servers from the others, and do not change with each release.
      keys: >-
        labels.filter(k, !k.matches('version|chart') && !servers.exists(w, k in unmet(labels, w.pod.metadata.labels))
        && strangers.all(w, k in unmet(labels, w.pod.metadata.labels))).sort()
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
      object.spec.selector: >-
        ${{ labels.transformMap(k, v, k in object.spec.selector || (!by_name && size(keys) > 0 && k == keys[0]), v) }}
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

near-misses:
  - title: a CronJob's pods have the labels too
    objects:
      - &web
        apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: shop}}
        spec: {containers: [{name: web, ports: [{name: http, containerPort: 8080}]}]}
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {name: report}
        spec: {jobTemplate: {spec: {template: &plain {metadata: {labels: {app: shop}}, spec: {containers: [{name: a}]}}}}}
      - &service
        apiVersion: v1
        kind: Service
        metadata: {name: shop}
        spec: {selector: {app: shop}, ports: [{port: 8080}]}
    finds: [other-pods warning shop]
  - title: a named target port
    objects:
      - *web
      - &worker {apiVersion: apps/v1, kind: Deployment, metadata: {name: worker}, spec: {template: *plain}}
      - {<<: *service, spec: {selector: {app: shop}, ports: [{port: 80, targetPort: http}]}}
    finds: []
  - title: a canary serves the same port
    objects: [*web, {<<: *web, metadata: {name: canary, labels: {app: shop}}}, *service]
    finds: []
  - title: nothing declares the port
    objects: [*worker, {<<: *worker, metadata: {name: other}}, *service]
    finds: []
  - title: the other workload has no replicas
    objects: [*web, {<<: *worker, spec: {replicas: 0, template: *plain}}, *service]
    finds: []
  - title: a headless Service
    objects: [*web, *worker, {<<: *service, spec: {clusterIP: None, selector: {app: shop}, ports: [{port: 8080}]}}]
    finds: [other-pods note shop]
