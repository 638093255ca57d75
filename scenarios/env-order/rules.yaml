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
