# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A Service named cache sets CACHE_PORT in every pod that starts after it
tags: [config, network]
level: beginner
highlight: [command, enableServiceLinks, env]
symptoms:
  - _PORT=tcp://
keywords: >-
  invalid literal for int, NumberFormatException, not a valid port number, strconv.Atoi parsing; REDIS_PORT,
  DB_PORT set to a tcp URL; unexpected injected variables collide, override; valueerror nan parseint convert
  cast uint16 pydantic validation spring server_port kafka_port postgres_port jenkins_port mysql_port registry
  err_socket_bad_port syntax env conflict clash
about: |
  **What you see.** A program that ran well crashes after a restart, because it cannot parse its port:
  an integer was expected, and it got `tcp://10.96.0.7:6379`. Nobody set that environment variable.

  **Why.** For each Service of the namespace the kubelet injects variables in the style of Docker's
  links, among them `NAME_PORT`, whose value is a URL. Many programs read a setting of just that name.
  Only containers that start after the Service get them, so the first deploy may work.

  **What to do.** Set `enableServiceLinks: false` in the pod: DNS finds Services without it. A variable
  that you set yourself also wins over the injected one.
sources:
  - https://github.com/kubernetes/kubernetes/issues/60099
  - https://github.com/langgenius/dify/issues/539

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
  slices: endpointslices
define:
  port_is_a_number: printed.stdout.trim() == 'CACHE_PORT=6379'

x-steps:
  - &print
    steps:
      - eventually: pod.status.phase == 'Succeeded'
        say: The program has printed the port that it would use.
      - kubectl: logs app
        as: printed
        ask: Its default is 6379. What does it use?

setup:
  - kubectl: apply -f ../manifests/service-links/service.yaml
  - eventually: size(slices) > 0
    say: The namespace has a Service named cache.

cases:
  - name: port-becomes-a-url
    title: The program's port setting is filled with a URL
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/service-links/pod.yaml
      - *print
      - expect: "!port_is_a_number && printed.stdout.contains('tcp://')"
        say: The Service's address, as a URL.

  - name: no-service-links
    title: Without service links the default applies
    role: fix
    steps:
      - kubectl: apply -f ../manifests/service-links/no-links.yaml
      - *print
      - &number
        expect: port_is_a_number
        say: The number.

  - name: set-it-yourself
    title: The pod's own variable wins
    role: fix
    steps:
      - kubectl: apply -f ../manifests/service-links/own-variable.yaml
      - *print
      - *number

exercise:
  title: The cache crashes over a setting that nobody made
  task: |
    The Deployment `cache` ran well until its pod was replaced. Now it crashes at every start, though nobody has changed
    it. Make it answer again, with the same image:

        kubectl exec deployment/client -- wget -qO- http://cache:6379/hostname

    It must also survive the next replacement of its pod. The check replaces it.
  hints:
    - Read `kubectl logs deployment/cache`. Does the Deployment set that value?
    - Look at `kubectl exec deployment/client -- env`. Which object has the address that you see there?
    - The kubelet sets variables for each Service. A pod can turn that off with `enableServiceLinks`, or set its own.
  watch:
    cache: deployment/cache
    client: deployment/client
    pods: pods -l app=cache
  define:
    # Every pod is of the latest template.
    up_to_date: >-
      cache.status.observedGeneration == cache.metadata.generation && cache.status.updatedReplicas == cache.spec.replicas
      && size(pods) == cache.spec.replicas && !pods.exists(p, terminating(p))
    has_restarted: pods.exists(p, p.status.containerStatuses.exists(c, c.restartCount > 0))
  steps:
    - kubectl: apply -f ../manifests/service-links/exercise/service.yaml -f ../manifests/service-links/exercise/client.yaml
    - image:
        push: cache:v1
        files:
          /app/cache: |
            #!/bin/sh
            trap exit TERM
            port=${CACHE_PORT:-6379}
            case $port in
              *[!0-9]*) echo "invalid port number: $port"; exit 1 ;;
            esac
            echo "listening on $port"
            httpd -f -p "$port" -h /etc & wait
      as: program
    - eventually: rolledOut(client) && size(slices) > 0
    - kubectl: apply -f -
      stdin-file: ../manifests/service-links/exercise/app.yaml
      replace: {"busybox:1.37": "${{ program.ref }}"}
    - eventually: has_restarted
    - kubectl: logs deployment/cache
      may-fail: true
      until: "result.code == 0 && result.stdout.contains('invalid port number: tcp://')"
  within: 60s
  solved:
    - expect: cache != null && cache.spec.replicas > 0
      say: The Deployment `cache` asks for a pod.
    - expect: cache.spec.template.spec.containers.exists(c, c.image == program.ref)
      say: It runs the same image as before.
    - kubectl: delete pods -l app=cache
      say: Its pod can be replaced.
    - eventually: up_to_date && (rolledOut(cache) || has_restarted)
      say: A new pod starts.
    - expect: "!has_restarted"
      say: It does not crash.
    - kubectl: exec deployment/client -- timeout 3 wget -qO- http://cache:6379/hostname
      may-fail: true
      until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
      within: 20s
      say: It answers `client` at `http://cache:6379`.
  solution:
    - kubectl: exec deployment/client -- sh -c 'env | grep CACHE_PORT='
      say: The Service `cache` sets `CACHE_PORT` in every container that starts after it. The program reads that name.
    - kubectl: patch deployment cache -p '{"spec":{"template":{"spec":{"enableServiceLinks":false}}}}'
      say: Without these variables it uses its default. DNS still finds every Service.

detect:
  - name: port-variable
    severity: warning
    # Many programs read a variable named after themselves, but only the program can tell.
    note-when: "!(item in read) || sources.exists(s, s.object == null)"
    pitfall: port-becomes-a-url
    mended-by: [no-service-links, set-it-yourself]
    kinds: Workload
    define:
      script: (container.command + container.args).map(word, string(word)).join('\n')
      read: >-
        script.findAll(r'\$[{(]?[A-Z][A-Z0-9_]*_PORT\b').map(text, text.find('[A-Z].*'))
      program: container.?image.orValue('').split('@')[0].find('[^/]*$').split(':')[0]
      service: objects.Service[item.substring(0, size(item) - 5).lowerAscii().replace('_', '-')]
      sources: >-
        container.envFrom.map(from, {'prefix': from.prefix, 'object': has(from.configMapRef)
        ? objects.ConfigMap[?from.configMapRef.name].orValue(null)
        : objects.Secret[?from.secretRef.name].orValue(null)})
      is_set: >-
        container.env.exists(e, e.name == item) || sources.exists(s, s.object != null
        && ['data', 'stringData'].exists(part, s.object[?part].orValue({}).exists(key, s.prefix + key == item)))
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
