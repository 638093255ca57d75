# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
      # These come before all of `env`.
      earlier: envFrom(container, objects.ConfigMap, objects.Secret)
      late: references.filter(r, names.indexOf(r) > index && !(r in earlier.names))
      unsure: "!earlier.isWhole"
      entries: >-
        container.env.map(e, e.value == '' ? e.transformMap(k, v, k != 'value', v) : e)
      below: entries.slice(index, size(entries))
      # What they refer to must stay above them.
      moved: >-
        late + names.filter(n, names.indexOf(n) > index && !(n in earlier.names)
        && container.env.exists(e, e.name in late && string(e.value).contains('$(' + n + ')')))
    when: type(item.value) == string && item.value.contains('$(') && size(late) > 0
    note-when: unsure
    message: >-
      `${{ item.name }}` refers to `${{ late[0] }}`, which the container `${{ container.name }}` defines further down.
      ${{ unsure ? 'Unless `envFrom` gives it too, the' : 'The' }} program gets the text `$(${{ late[0] }})` in place of
      its value.
    fix: Move `${{ late.join('`, `') }}` above `${{ item.name }}`.
    safety: safe
    patch:
      container.env: >-
        ${{ entries.slice(0, index) + below.filter(e, e.name in moved) + below.filter(e, !(e.name in moved)) }}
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

near-misses:
  - title: a reference to a later variable
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: {containers: [&app {name: app, env: [{name: URL, value: "db://$(HOST)"}, &host {name: HOST, value: db}]}]}
    finds: [later error app]
  - title: the later one refers to one between them
    objects:
      - <<: *pod
        spec: {containers: [{name: app, env: [{name: URL, value: $(ADDRESS)}, *host, {name: ADDRESS, value: $(HOST)}]}]}
    finds: [later error app]
  - title: escaped, undefined, or defined above as well
    objects:
      - <<: *pod
        spec:
          containers:
            - {name: a, env: [{name: URL, value: "$$(HOST) $(date)"}, {name: PORT, value: 80}, *host]}
            - {name: b, env: [*host, {name: URL, value: $(HOST)}, *host]}
    finds: []
  - title: envFrom may give it
    objects: [&from {<<: *pod, spec: {containers: [{<<: *app, envFrom: [{configMapRef: {name: settings}}]}]}}]
    finds: [later note app]
  - title: envFrom gives it
    objects: [*from, &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {HOST: db}}]
    finds: []
  - title: envFrom does not give it
    objects: [*from, {<<: *settings, data: {PORT: "80"}}]
    finds: [later error app]
  - title: a Secret gives it, with a prefix
    objects:
      - {<<: *pod, spec: {containers: [{<<: *app, envFrom: [{prefix: HO, secretRef: {name: settings}}]}]}}
      - {apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {ST: db}}
    finds: []
  - title: braces around a variable of the list, and around another
    objects:
      - {<<: *pod, spec: {containers: [{name: a, env: [*host, {name: A, value: "${HOST}"}, {name: B, value: "${C}"}]}]}}
    finds: [braces note app]
