# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: unreachable
    severity: warning
    pitfall: never-ready
    mended-by: all-addresses
    # The ports that its command line binds to the loopback address.
    each: >-
      commandLine(container).join(' ')
      .findAll(r'(?i)((listen|bind|addr)[a-z._-]*|-p|-b)[= ](127\.0\.0\.1|localhost):[0-9]+')
      .map(found, int(found.find('[0-9]+$'))).distinct()
    define:
      names: "[item] + container.ports.filter(p, p.containerPort == item && has(p.name)).map(p, p.name)"
      probes: >-
        ['startupProbe', 'livenessProbe', 'readinessProbe'].filter(p, p in container
        && ['httpGet', 'tcpSocket', 'grpc'].exists(how, how in container[p] && container[p][how].port in names
        && container[p][how].?host.orValue('') == ''))
      services: >-
        selectedBy.filter(s, s.kind == 'Service' && container.ports.exists(p, p.containerPort == item)
        && s.spec.ports.exists(p, p.targetPort in names))
      # A proxy beside it may take the same port on the pod's address.
      is_shared: >-
        pod.spec.containers.exists(c, c.name != container.name && (c.ports.exists(p, p.containerPort == item)
        || commandLine(c).exists(word, word.matches(r'[)\]]:' + string(item) + r'\b'))))
    when: (size(probes) > 0 || size(services) > 0) && !is_shared
    at: "container.${{ size(container.args) > 0 ? 'args' : 'command' }}"
    message: >-
      `${{ container.name }}` is told to listen on port ${{ item }} of the loopback address. Unless something else takes
      that port on the pod's address, ${{ size(probes) > 0 ? 'its `' + probes[0] + '`'
      : 'the Service `' + services[0].metadata.name + '`' }} is refused.
    fix: Bind to `0.0.0.0:${{ item }}`.

near-misses:
  - title: a probe, by the port's name
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web, labels: {app: web}}
        spec:
          containers:
            - &probed
              <<: &web {name: web, args: ["--listen-address=127.0.0.1:80"], ports: [{name: http, containerPort: 80}]}
              livenessProbe: {httpGet: {port: http}}
    finds: [unreachable warning web]
  - title: a Service
    objects:
      - {<<: *pod, spec: {containers: [*web]}}
      - {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}, ports: [{port: 80}]}}
    finds: [unreachable warning web]
  - title: a probe of the node's loopback address, and one of another port
    objects:
      - <<: *pod
        spec:
          hostNetwork: true
          containers:
            - {<<: *web, livenessProbe: {httpGet: {host: 127.0.0.1, port: 80}}, readinessProbe: {tcpSocket: {port: 81}}}
    finds: []
  - title: a proxy takes the port on the pod's address
    objects: [{<<: *pod, spec: {containers: [*probed, {name: proxy, args: ["--listen=[$(IP)]:80"]}]}}]
    finds: []
