# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: $(VAR) stays as text when VAR comes later in the list
tags: [config]
level: beginner
highlight: [env, DATABASE_HOST]
symptoms:
  - ://$(DATABASE_HOST)
keywords: >-
  dollar placeholder, raw $(VAR) not expanded, substituted, replaced or resolved; dependent variable composed
  from others; connection string; literal; interpolation expansion parentheses verbatim unresolved nested
  concatenate database_url dsn uri password secretkeyref valuefrom helm kustomize reordered
  unknownhostexception enotfound getaddrinfo translate envvar
about: |
  **What you see.** One environment variable is built from another, and the program gets the reference
  itself, unexpanded: it tries to connect to a host named `$(DATABASE_HOST)`. It may have worked until a
  tool sorted the list.

  **Why.** The kubelet expands `env` from top to bottom, and substitutes only the variables that it has
  passed. A reference that it cannot resolve is left as literal text, with no error or event.

  **What to do.** Define a variable above those that use it. Beware of templates that build `env` from a
  map, which comes out in alphabetical order. The shell's form `${VAR}` is never interpolated here.
sources:
  - https://github.com/kubernetes/kubernetes/issues/90466

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  expanded: printed.stdout.trim() == 'postgres://db/shop'

x-steps:
  - &print
    steps:
      - eventually: pod.status.phase == 'Succeeded'
        say: The program has printed its DATABASE_URL.
      - kubectl: logs app
        as: printed
        ask: Is the host filled in?

cases:
  - name: defined-later
    title: A reference to a later variable is left as it is
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/env-order/defined-later.yaml
      - *print
      - expect: "!expanded && printed.stdout.contains('$(DATABASE_HOST)')"
        say: No. The reference arrives as text.

  - name: defined-first
    title: In the other order it is expanded
    role: fix
    steps:
      - kubectl: apply -f ../manifests/env-order/defined-first.yaml
      - *print
      - expect: expanded
        say: It is.

  - name: braces
    title: The shell's braces are not expanded in any order
    role: caveat
    steps:
      - kubectl: apply -f ../manifests/env-order/braces.yaml
      - *print
      - expect: "!expanded && printed.stdout.contains('{DATABASE_HOST}')"
        say: No. Kubernetes knows only round brackets.

exercise:
  title: Two peers announce an address that nobody can use
  task: |
    Each pod of the Deployment `peer` logs the address at which the others can reach it. That should be its own, such
    as `announcing http://10.244.1.7:8080`, but `kubectl logs -l app=peer` shows no IP address at all.

    Make each pod announce its own address. Keep at least two of them.
  hints:
    - Compare `kubectl exec deployment/peer -- env` with the `env` of the Deployment.
    - "`POD_IP` has the right value. When does the kubelet fill in a reference such as `$(POD_IP)`?"
    - A variable can refer only to those that stand above it in the list.
  watch:
    peer: deployment/peer
    pods: pods -l app=peer
  steps:
    - kubectl: apply -f ../manifests/env-order/exercise/app.yaml
    - eventually: rolledOut(peer)
    - kubectl: logs -l app=peer
      until: size(result.stdout.findAll(r'announcing http://\$\(POD_IP\)')) == 2
  within: 60s
  solved:
    - expect: peer != null && peer.spec.replicas >= 2
      say: The Deployment `peer` asks for at least two pods.
    - eventually: rolledOut(peer) && size(pods) == peer.spec.replicas
      say: They are ready.
    - kubectl: logs -l app=peer
      until: size(result.stdout.findAll('announcing')) >= size(pods)
      within: 15s
      as: announced
      say: Each announces an address.
    - expect: size(pods) > 0 && pods.all(p, announced.stdout.contains('announcing http://' + p.status.podIP + ':8080'))
      say: That address is its own.
  solution:
    - kubectl: >-
        patch deployment peer --type=json -p
        '[{"op":"move","from":"/spec/template/spec/containers/0/env/2","path":"/spec/template/spec/containers/0/env/0"}]'
      say: The kubelet expands `env` from top to bottom, so `POD_IP` must stand above the variable that refers to it.

detect:
  - name: later
    severity: error
    pitfall: defined-later
    mended-by: defined-first
    each: container.env
    define:
      names: container.env.map(e, e.name)
      # `$$` is an escaped dollar.
      references: >-
        item.value.findAll(r'\$\$|\$\([^)]+\)').filter(r, r != '$$').map(r, r.substring(2, size(r) - 1)).distinct()
      # The keys of each source of `envFrom`, which come before `env`. They are absent if it is not in the files.
      sources: >-
        container.envFrom.map(s, (has(s.configMapRef)
        ? objects.ConfigMap[?s.configMapRef.name].optMap(o, o.data.map(k, k))
        : objects.Secret[?s.secretRef.name].optMap(o, o.data.map(k, k) + o.stringData.map(k, k)))
        .optMap(keys, keys.map(k, s.prefix + k)))
      late: references.filter(r, names.indexOf(r) > index && !sources.exists(s, r in s.orValue([])))
      unsure: sources.exists(s, !s.hasValue())
      entries: >-
        container.env.map(e, e.value == '' ? e.transformMap(k, v, k != 'value', v) : e)
      below: entries.slice(index, size(entries))
    when: type(item.value) == string && item.value.contains('$(') && size(late) > 0
    note-when: unsure
    message: >-
      `${{ item.name }}` refers to `${{ late[0] }}`, which the container `${{ container.name }}` defines further down.
      ${{ unsure ? 'Unless `envFrom` gives it too, the' : 'The' }} program gets the text `$(${{ late[0] }})` in place of
      its value.
    fix: Move `${{ late.join('`, `') }}` above `${{ item.name }}`.
    patch:
      container.env: >-
        ${{ entries.slice(0, index) + below.filter(e, e.name in late) + below.filter(e, !(e.name in late)) }}
    proof:
      vars: {owner: container.name, variable: item.name, reference: "late[0]"}
      watch: {pod: pod/app}
      define:
        own: (podSpec.containers + podSpec.?initContainers.orValue([])).filter(c, c.name == owner)[0]
      setup:
        # One pod with that container's variables, whatever the kind. It prints no value.
        - kubectl: create -f -
          stdin:
            apiVersion: v1
            kind: Pod
            metadata: {name: app}
            spec:
              restartPolicy: Never
              automountServiceAccountToken: false
              containers:
                - name: ${{ owner }}
                  image: ${{ own.image }}
                  env: "${{ own.env.map(e, has(e.valueFrom) ? {'name': e.name, 'value': 'x'} : e) }}"
                  command:
                    - awk
                    - BEGIN { print (ARGV[1] in ENVIRON), (index(ENVIRON[ARGV[1]], "$" "(" ARGV[2] ")") > 0) }
                    - ${{ variable }}
                    - ${{ reference }}
        - eventually: pod.status.phase == 'Succeeded'
        - {kubectl: logs app, until: result.stdout.startsWith('1 '), within: 20s, as: printed}
      pitfall:
        - expect: printed.stdout.trim() == '1 1'
          say: In the container, ${{ variable }} holds the text $(${{ reference }}).
      fix:
        - expect: printed.stdout.trim() == '1 0'
          say: The reference is expanded.

  - name: braces
    severity: note
    pitfall: braces
    mended-by: defined-first
    each: container.env
    define:
      known: >-
        container.env.slice(0, index).map(e, e.name).filter(n, item.value.contains('${' + n + '}'))
    when: type(item.value) == string && item.value.contains('${') && size(known) > 0
    message: >-
      `${{ item.name }}` refers to `${{ known[0] }}` in braces, which Kubernetes does not expand. Unless the program in
      `${{ container.name }}` does, it gets the reference as text.
    fix: Write `$(${{ known[0] }})`.
    patch:
      container.env[${{ index }}].value: ${{ item.value.replace('${' + known[0] + '}', '$(' + known[0] + ')') }}
