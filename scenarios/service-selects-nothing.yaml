# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A Service that matches no pod is accepted, resolves, and serves nothing
tags: [network]
level: beginner
highlight: [selector, labels, targetPort, ports]
symptoms:
  - can't connect to remote host
  - Connection refused
keywords: >-
  ENDPOINTS none, empty; no endpoints available for service; does not have any active endpoint; cannot reach
  the app through its service, though the pod is fine; label mismatch; svc clusterip nodeport endpointslice
  unset nginx traefik unavailable temporarily upstream healthy gateway econnrefused curl wget unreachable
  backend misspelled renamed expose subsets
about: |
  **What you see.** The pod is running and ready, and the Service's name resolves. Yet every connection
  to it is refused, or an ingress answers 503. The Service has no endpoints: `kubectl get endpoints`
  shows `<none>`.

  **Why.** Nothing checks a Service against its pods. A selector with one label too many, or with a
  typo, selects none. A `targetPort` that is a name must be the name of a container's port, and a pod
  that lacks it is left out as well.

  **What to do.** Copy the selector from the labels of the pod template, not from those of the
  Deployment, and try it with `kubectl get pods --selector`. Then compare `targetPort` with the
  container's `ports`.
sources:
  - https://github.com/ray-project/kuberay/pull/918
  - https://github.com/kubernetes/kubernetes/issues/47711

needs: {pod-security: baseline}
within: 3m
watch:
  pods: pods
  slices: endpointslices -l kubernetes.io/service-name=web
define:
  has_a_backend: slices.exists(s, s.?endpoints.orValue(null) != null && s.?ports.orValue(null) != null && size(s.ports) > 0)
  answers: reply.code == 0

x-steps:
  - &request
    kubectl: exec client -- timeout 5 wget -qO- http://web/hostname
    may-fail: true
    as: reply
  - &refused
    steps:
      - eventually: size(slices) > 0
        say: The Service is accepted, and a controller has looked for its pods.
      - <<: *request
        until: result.stderr.contains('Connection refused')
        ask: The server is ready. Does the Service answer?
      - kubectl: get endpoints web
      - expect: "!answers && !has_a_backend"
        say: No. The name resolves, and nothing is behind it.

setup:
  - kubectl: apply -f ../manifests/service-selects-nothing/pods.yaml
  - eventually: size(pods) == 2 && pods.all(p, ready(p))
    say: A server and a client are ready.

cases:
  - name: wrong-label
    title: A selector with a label that the pod lacks
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/service-selects-nothing/wrong-label.yaml
      - *refused

  - name: wrong-port-name
    title: A target port with a name that the pod lacks
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/service-selects-nothing/wrong-port-name.yaml
      - *refused

  - name: matching
    title: With the pod's label and port name, the Service answers
    role: fix
    steps:
      - kubectl: apply -f ../manifests/service-selects-nothing/service.yaml
      - <<: *request
        until: result.code == 0
      - expect: answers && has_a_backend
        say: The server answers through its Service.

exercise:
  title: The shop is ready, and every connection is refused
  task: |
    The pod of the Deployment `web` is ready. Yet this fails:

        kubectl exec deployment/client -- wget -qO- http://web/hostname

    Make `web` answer at that address, also after its pod has been replaced. The check replaces it.
  hints:
    - Where does the Service send its requests? Look at `kubectl describe service web`.
    - Compare the Service's selector with `kubectl get pods --show-labels`.
    - The selector has the labels of the Deployment. It needs those of the pod template.
  watch:
    web: deployment/web
    client: deployment/client
    pods: pods -l app=web
  steps:
    - kubectl: apply -f ../manifests/service-selects-nothing/exercise/app.yaml
    - eventually: rolledOut(web) && rolledOut(client) && size(slices) > 0
    - kubectl: exec deployment/client -- timeout 3 wget -qO- http://web/hostname
      may-fail: true
      until: result.stderr.contains('Connection refused')
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - kubectl: delete pods -l app=web
      say: Its pod can be replaced.
    - eventually: rolledOut(web) && size(pods) == web.spec.replicas
      say: The new pod is ready.
    - kubectl: exec deployment/client -- timeout 3 wget -qO- http://web/hostname
      may-fail: true
      until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
      within: 15s
      say: It answers `client` at `http://web`.
  solution:
    - kubectl: get pods --show-labels
      say: The pod has `tier=front`. The Service asks for `tier=frontend`, which only the Deployment itself has.
    - kubectl: set selector service web app=web,tier=front
      say: With the pod's labels as its selector, the Service gets an endpoint.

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
