# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: limit
    severity: error
    pitfall: never-starts
    mended-by: mebibytes
    define:
      limit: container.resources.limits.memory
      number: limit.replace('m', '')
      meant: "number + (!limit.endsWith('m') && double(number) < 16.0 ? 'Gi' : 'Mi')"
    # The server itself writes 1.2Gi as 1288490188800m, and a limit of 0 is none.
    when: limit.matches(r'^[0-9]*\.?[0-9]+m?$') && quantity(limit).sign() > 0 && quantity(limit) < quantity('100k')
    at: container.resources.limits.memory
    message: >-
      The memory limit `${{ limit }}` counts ${{ limit.endsWith('m') ? 'thousandths of a byte' : 'bytes' }}, so the
      container `${{ container.name }}` can never start.
    fix: Write the unit that you meant, such as `${{ meant }}`.
    patch:
      container.resources.limits.memory: ${{ meant }}
    proof:
      keep: [resources]
      vars: {owner: container.name}
      watch:
        pod: pod/app
        warnings: events --field-selector type=Warning
      may-stay-empty: [warnings]
      define:
        own: (podSpec.containers + podSpec.?initContainers.orValue([])).filter(c, c.name == owner)[0]
        has_run: pod.status.phase == 'Succeeded'
        refused: >-
          warnings.exists(e, e.reason.startsWith('Failed') && e.source.?component.orValue('') == 'kubelet'
          && e.message.matches('(?i)no space left|memory|oom|sandbox|container init'))
      setup:
        # One pod with that container's limit, whatever the kind. It requests nothing, and so fits on any node.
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
                  command: [/bin/true]
                  resources: {requests: {memory: "0"}, limits: {memory: "${{ own.resources.limits.memory }}"}}
      pitfall:
        - eventually: refused || has_run
        - expect: refused && !has_run
          say: A pod with this limit is accepted, and the kubelet fails to start it.
      fix:
        - eventually: has_run
          say: With ${{ own.resources.limits.memory }}, it runs.

near-misses:
  - title: millibytes, and bytes in an init container
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec:
          initContainers: [{name: a, resources: {limits: {memory: 512}}}]
          containers: [{name: b, resources: {limits: {memory: 4096m}}}]
    finds: [limit error app, limit error app]
  - title: sound amounts, and no limit
    objects:
      - <<: *pod
        spec:
          containers:
            - {name: a, resources: {limits: {memory: 1288490188800m, cpu: 100m}}}
            - {name: b, resources: {limits: {memory: 134217728}}}
            - {name: c, resources: {limits: {memory: 128M}}}
            - {name: d, resources: {limits: {memory: 0}}}
            - {name: e, resources: {requests: {memory: 128m}}}
    finds: []
