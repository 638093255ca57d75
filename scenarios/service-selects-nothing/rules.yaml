# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: selector
    severity: warning
    # A program may label its own pods, as one that elects a leader does, and an operator makes pods of its own.
    note-when: >-
      near.metadata.name != object.metadata.name
      || lacks.all(k, !(k in near.pod.metadata.labels) && k.matches('(?i)role|leader|active|master|primary'))
    pitfall: wrong-label
    mended-by: matching
    kinds: Service
    vars:
      # Controllers add these to the labels of the template.
      added: (pod-name|pod-index|job-name|job-completion-index|controller-uid|-hash)$|^deployment(config)?$
    define:
      wanted: object.spec.selector.transformMap(k, v, !k.matches(vars.added), v)
      # The workload that was meant has the Service's name, or else most of its labels, and so one of the rarer half.
      namesake: objects.Workload[object.metadata.name]
      holders: wanted.transformList(k, v, labelled[k + '=' + string(v)]).sortBy(all, size(all))
      alike: >-
        object.metadata.name in objects.Workload && !selects(object.spec.selector, namesake.pod.metadata.labels)
        ? [namesake]
        : holders.transformList(i, all, 2 * i < size(wanted), all.filter(w, !(w.kind in ['Job', 'CronJob'])
        && 2 * size(unmet(wanted, w.pod.metadata.labels)) < size(wanted))).flatten().sortBy(w, w.metadata.name)
      near: alike.sortBy(w, size(unmet(wanted, w.pod.metadata.labels)))[0]
      lacks: unmet(wanted, near.pod.metadata.labels)
      own: near.spec.?selector.?matchLabels.orValue(near.pod.metadata.labels)
    when: >-
      size(selected) == 0 && size(wanted) > 0 && object.spec.type != 'ExternalName'
      && size(alike) > 0 && size(lacks) > 0
    at: object.spec.selector[${{ strings.quote(lacks[0]) }}]
    message: >-
      The Service `${{ object.metadata.name }}` selects no pod in these files: those of the ${{ near.kind }}
      `${{ near.metadata.name }}` lack `${{ lacks.map(k, k + '=' + string(object.spec.selector[k])).join(',') }}`.
      Unless something else makes or labels such pods, every connection is refused.
    fix: Copy the selector from the labels of the pods that it is meant for.
    patch:
      object.spec.selector: ${{ own }}
    proof:
      with: "[near]"
      watch: &pods-and-slices
        pods: pods
        slices: endpointslices -l kubernetes.io/service-name=${{ name }}
      define:
        serves: slices.exists(s, s.?endpoints.orValue(null) != null && size(s.endpoints) > 0)
      setup: &pods-first
        - kubectl: apply -f ${{ others }}
        - eventually: pods.exists(p, ready(p))
        - kubectl: apply -f ${{ manifest }}
        - eventually: size(slices) > 0
      pitfall:
        - expect: "!serves"
          say: A pod is ready, and the Service has no endpoint.
      fix:
        - eventually: serves
          say: The pod is an endpoint.

  - name: port-name
    severity: error
    # An injected sidecar may bring the port, and clients of a headless Service connect to the pod itself.
    note-when: >-
      object.spec.?clusterIP.orValue('') == 'None' || item.targetPort.matches('envoy|istio|linkerd|dapr')
      || selected.exists(w, w.pod.spec.containers.exists(c, c.?image.orValue('') == 'auto'))
    pitfall: wrong-port-name
    mended-by: matching
    kinds: Service
    each: object.spec.ports
    define:
      ports: >-
        selected.map(w, (w.pod.spec.containers + w.pod.spec.initContainers.filter(c, has(c.restartPolicy)))
        .map(c, c.ports).flatten()).flatten().filter(p, p.protocol == item.protocol)
      likely: >-
        ports.filter(p, p.?containerPort.orValue(0) == item.port || p.?name.orValue('') == item.?name.orValue('-'))
        + ports
      target: "size(likely) == 0 ? item.port : likely[0].?name.orValue(likely[0].containerPort)"
    when: >-
      type(item.targetPort) == string && item.targetPort.matches('[a-z]') && size(selected) > 0
      && object.spec.type != 'ExternalName'
      && !ports.exists(p, p.?name.orValue('') == item.targetPort)
    at: object.spec.ports[${{ index }}].targetPort
    message: >-
      No container of `${{ selected[0].metadata.name }}` has a ${{ item.protocol }} port named
      `${{ item.targetPort }}`, so nothing is behind port ${{ item.port }} of the Service `${{ object.metadata.name }}`.
    fix: >-
      Give a container's port that name, or set `targetPort` to the port on which the program
      listens${{ size(likely) > 0 ? ', such as `' + string(target) + '`' : '' }}.
    patch:
      object.spec.ports[${{ index }}].targetPort: ${{ target }}
    proof:
      with: selected
      vars: {port: "item.?name.orValue('')"}
      watch: *pods-and-slices
      define:
        serves: >-
          slices.exists(s, s.?endpoints.orValue(null) != null && s.?ports.orValue(null) != null
          && s.ports.exists(p, p.?name.orValue('') == port))
      setup: *pods-first
      pitfall:
        - expect: "!serves"
          say: A selected pod is ready, and that port of the Service has no endpoint.
      fix:
        - eventually: serves
          say: The port has an endpoint.

near-misses:
  - title: a label too many, on the workload of the same name
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            metadata: {labels: {app: web, part: shop}}
            spec: {containers: [{name: web, ports: [{name: http, containerPort: 8080}]}]}
      - &service {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web, tier: front}}}
    finds: [selector warning web]
  - title: no workload in the files
    objects: [*service]
    finds: []
  - title: the workload is in another namespace
    objects: [*web, {<<: *service, metadata: {name: web, namespace: other}}]
    finds: []
  - title: a workload of another name has most of the labels
    objects: [*web, {<<: *service, metadata: {name: front}, spec: {selector: {app: web, part: shop, tier: front}}}]
    finds: [selector note front]
  - title: a label that the program sets on its leader
    objects: [*web, {<<: *service, spec: {selector: {app: web, role: primary}}}]
    finds: [selector note web]
  - title: a label that a controller adds
    objects: [*web, {<<: *service, spec: {selector: {app: web, statefulset.kubernetes.io/pod-name: web-0}}}]
    finds: []
  - title: an ExternalName Service ignores its selector
    objects: [*web, {<<: *service, spec: {type: ExternalName, selector: {app: other}}}]
    finds: []
  - title: a port name that no container has, beside one that it has
    objects:
      - *web
      - {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http}, {port: 81, targetPort: web}]}}
    finds: [port-name error web]
  - title: the name is that of a port of another protocol
    objects: [*web, {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: http, protocol: UDP}]}}]
    finds: [port-name error web]
  - title: clients of a headless Service reach the pod all the same
    objects: [*web, {<<: *service, spec: {clusterIP: None, selector: {app: web}, ports: [{port: 80, targetPort: web}]}}]
    finds: [port-name note web]
  - title: a number need not be declared
    objects: [*web, {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: 9090}]}}]
    finds: []
  - title: a sidecar has the port
    objects:
      - apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec:
          containers: [{name: web}]
          initContainers: [{name: proxy, restartPolicy: Always, ports: [{name: web, containerPort: 80}]}]
      - {<<: *service, spec: {selector: {app: web}, ports: [{port: 80, targetPort: web}]}}
    finds: []
