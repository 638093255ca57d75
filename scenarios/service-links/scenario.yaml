# yaml-language-server: $schema=../../docs/scenario.schema.json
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
  - kubectl: apply -f ../../manifests/service-links/service.yaml
  - eventually: size(slices) > 0
    say: The namespace has a Service named cache.

cases:
  - name: port-becomes-a-url
    title: The program's port setting is filled with a URL
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/service-links/pod.yaml
      - *print
      - expect: "!port_is_a_number && printed.stdout.contains('tcp://')"
        say: The Service's address, as a URL.

  - name: no-service-links
    title: Without service links the default applies
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/service-links/no-links.yaml
      - *print
      - &number
        expect: port_is_a_number
        say: The number.

  - name: set-it-yourself
    title: The pod's own variable wins
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/service-links/own-variable.yaml
      - *print
      - *number
