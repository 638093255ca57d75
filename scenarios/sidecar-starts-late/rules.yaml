# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: race
    severity: note
    pitfall: first-connection-refused
    mended-by: [post-start-wait, native-sidecar]
    vars: {database_proxies: [cloud-sql-proxy, cloudsql-proxy, gce-proxy, alloydb-auth-proxy, pgbouncer]}
    each: pod.spec.containers
    define:
      is_for_a_database: image(item).name in vars.database_proxies
      line: commandLine(item).join(' ')
      # A proxy in front of the application names the application's port, as its upstream.
      ports: >-
        (item.ports.map(p, string(p.containerPort)) + line.findAll(r'\b[0-9]{4,5}\b'))
        .filter(port, !line.matches(r'//(127\.0\.0\.1|localhost):' + port))
      address: >-
        r'(127\.0\.0\.1|localhost)' + (is_for_a_database ? '(:(3306|5432|6432)|$)' : ':(' + ports.join('|') + r')\b')
      callers: >-
        pod.spec.containers.transformList(i, c, i != index && !(i > index && has(item.lifecycle.postStart))
        && (commandLine(c) + c.env.map(e, e.value)).exists(word, string(word).matches(address)), c.name)
    when: >-
      size(pod.spec.containers) > 1
      && (is_for_a_database || item.name.matches('(^|-)(proxy|envoy)$') && size(ports) > 0) && size(callers) > 0
    message: >-
      `${{ callers[0] }}` reaches `${{ item.name }}` on localhost, and does not wait for it to listen. If it connects at
      once and does not retry, it fails.
    fix: >-
      ${{ version.minor >= 29 ? 'Move the proxy to `initContainers`, with `restartPolicy: Always` and a `startupProbe`.'
      : 'List the proxy first, with a `postStart` hook that waits until it listens.' }}

near-misses:
  - title: a database proxy
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec:
          containers:
            - &app {name: app, env: [{name: DATABASE_HOST, value: 127.0.0.1}]}
            - &db {name: db, image: "example.com/cloud-sql-proxy:2"}
    finds: [race note app]
  - title: a hook holds back only what comes after it
    objects:
      - {<<: *pod, spec: {containers: [&waits {<<: *db, lifecycle: {postStart: {exec: {command: [wait]}}}}, *app]}}
      - {<<: *pod, metadata: {name: late}, spec: {containers: [*app, *waits]}}
    finds: [race note late]
  - title: another proxy
    objects:
      - <<: *pod
        spec: {containers: [&web {name: app, args: ["localhost:8080"]}, {name: proxy, ports: [{containerPort: 8080}]}]}
    finds: [race note app]
  - title: a proxy in front of the application
    objects: [{<<: *pod, spec: {containers: [*web, {name: proxy, args: ["--upstream=http://localhost:8080"]}]}}]
    finds: []
