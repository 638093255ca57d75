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
    define:
      # Controllers add these to the labels of the template.
      wanted: >-
        object.spec.selector.filter(k, !k.matches(
        '(pod-name|pod-index|job-name|job-completion-index|controller-uid|-hash)$|^deployment(config)?$'))
      # The workload that was meant has the Service's name, or else most of its labels.
      alike: >-
        object.metadata.name in objects.Workload ? [objects.Workload[object.metadata.name]]
        : size(objects.Workload) > 100 ? []
        : objects.Workload.map(n, objects.Workload[n]).filter(w, !(w.kind in ['Job', 'CronJob'])
        && 2 * size(wanted.filter(k, w.pod.metadata.labels[?k].orValue(null) == object.spec.selector[k]))
        > size(wanted))
      near: >-
        alike.sortBy(w, size(wanted.filter(k,
        w.pod.metadata.labels[?k].orValue(null) != object.spec.selector[k])))[0]
      lacks: wanted.filter(k, near.pod.metadata.labels[?k].orValue(null) != object.spec.selector[k]).sort()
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
      && size(selected) < 50 && object.spec.type != 'ExternalName'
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
