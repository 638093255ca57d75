# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: port-variable
    severity: warning
    # Many programs read a variable named after themselves, but only the program can tell.
    note-when: "!(item in read) || !given.isWhole"
    pitfall: port-becomes-a-url
    mended-by: [no-service-links, set-it-yourself]
    kinds: Workload
    define:
      script: commandLine(container).join('\n')
      read: >-
        script.findAll(r'\$[{(]?[A-Z][A-Z0-9_]*_PORT\b').map(text, text.find('[A-Z].*'))
      program: image(container).name
      service: objects.Service[item.substring(0, size(item) - 5).lowerAscii().replace('_', '-')]
      given: envFrom(container, objects.ConfigMap, objects.Secret)
      is_set: container.env.exists(e, e.name == item) || item in given.names
      # A script may assign the variable, or take the URL apart.
      is_handled: >-
        script.findAll(r'(?m)(^|[\s;])' + item + r'=\S*').exists(text, !text.matches(r'=.*\$\{?' + item))
        || script.matches(r'\$\{' + item + '[#%/]')
    each: >-
      (read + (program in objects.Service ? [program.upperAscii().replace('-', '_') + '_PORT'] : [])).distinct()
    when: >-
      service.spec.type != 'ExternalName' && service.spec.?clusterIP.orValue('') != 'None'
      && pod.spec.enableServiceLinks && !is_set && !is_handled
    message: >-
      The Service `${{ service.metadata.name }}` sets `${{ item }}` to a URL, `tcp://ADDRESS:PORT`, in the container
      `${{ container.name }}`${{ item in read ? ', whose command reads it' : '' }}. If the program expects a number
      there, it fails whenever it starts after the Service.
    fix: "Set `enableServiceLinks: false` in the pod, or set `${{ item }}` yourself."
    patch:
      pod.spec.enableServiceLinks: false
    proof:
      with: "[service]"
      vars: {variable: item, reader: container.name}
      change:
        container.command: [/bin/sh, -c, 'echo "is [$${{ item }}]"; trap exit TERM; sleep 3600 & wait']
      watch: {pods: pods}
      setup:
        - kubectl: apply -f ${{ others }}
        - kubectl: apply -f ${{ manifest }}
        - kubectl: create job trial --from=${{ target }}
          may-fail: true
        - eventually: pods.exists(p, has(p.spec.nodeName))
        - kubectl: logs ${{ pods.filter(p, has(p.spec.nodeName))[0].metadata.name }} -c ${{ reader }}
          may-fail: true
          until: result.stdout.contains('is [')
          as: printed
      pitfall:
        - expect: printed.stdout.contains('is [tcp://') || printed.stdout.contains('is [udp://')
          say: In the container, ${{ variable }} is a URL.
      fix:
        - expect: printed.stdout.contains('is []')
          say: ${{ variable }} is not set.

near-misses:
  - title: an argument reads the variable of a Service with a dash
    objects:
      - &service {apiVersion: v1, kind: Service, metadata: {name: my-db}, spec: {ports: [{port: 5432}]}}
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: {containers: [&reader {name: a, args: ["--port=$(MY_DB_PORT)"]}]}
    finds: [port-variable warning app]
  - title: a headless Service sets no variables
    objects: [{<<: *service, spec: {clusterIP: None}}, *pod]
    finds: []
  - title: no such Service
    objects: [*pod]
    finds: []
  - title: the variable that holds the number
    objects: [*service, {<<: *pod, spec: {containers: [{name: a, args: [$MY_DB_SERVICE_PORT, $MY_DB_PORT_5432_TCP]}]}}]
    finds: []
  - title: a ConfigMap sets it
    objects:
      - *service
      - &from {<<: *pod, spec: {containers: [{<<: *reader, envFrom: [{prefix: MY_, configMapRef: {name: settings}}]}]}}
      - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {DB_PORT: "5432"}}
    finds: []
  - title: a ConfigMap that is not in the files may set it
    objects: [*service, *from]
    finds: [port-variable note app]
  - title: the script sets it
    objects: [*service, {<<: *pod, spec: {containers: [{name: a, args: [MY_DB_PORT=5432; run $MY_DB_PORT]}]}}]
    finds: []
  - title: the Service has the program's name
    objects: [*service, {<<: *pod, spec: {containers: [{name: a, image: "example.com:5000/my-db:1"}]}}]
    finds: [port-variable note app]
