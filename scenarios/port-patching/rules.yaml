# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: duplicate
    severity: warning
    pitfall: old-ports-vanish
    mended-by: replace
    kinds: &patched [Deployment, StatefulSet, DaemonSet, CronJob]
    each: container.ports
    when: >-
      index > 0
      && container.ports.slice(0, index).exists(p, p.containerPort == item.containerPort && p.protocol == item.protocol)
    message: >-
      The container `${{ container.name }}` lists port ${{ item.containerPort }}/${{ item.protocol }} twice. If an
      update adds or removes one of the two, `kubectl apply` and Helm 3 lose ports without a word. Server-side apply,
      as by Helm 4, refuses the list, even at the first install.
    fix: >-
      List the port once, and point whatever names the other entry at the one that stays. Send that change with
      `kubectl replace`, since a patch removes both.
    patch:
      container.ports[${{ index }}]: null
    proof:
      keep: [host-ports]
      vars: {container_name: container.name}
      define:
        wanted_pod: >-
          cel.bind(o, json.decode(wanted.stdout), o.spec.?jobTemplate.orValue(o).spec.template.spec)
        live_pod: >-
          cel.bind(o, json.decode(sent.stdout), o.spec.?jobTemplate.orValue(o).spec.template.spec)
        as_written: >-
          [wanted_pod, live_pod].map(s, (s.containers + s.?initContainers.orValue([]))
          .filter(c, c.name == container_name)[0].?ports.orValue([])).distinct().size() == 1
      setup:
        - kubectl: create -f ${{ mended }} --dry-run=server -o json
          as: wanted
        - kubectl: apply -f ${{ found }}
      pitfall:
        - kubectl: apply -f ${{ mended }} -o json
          as: sent
        - expect: "!as_written"
          say: After an apply that removes one of the two entries, the live ports are not those of the manifest.
      fix:
        - kubectl: replace -f ${{ mended }} -o json
          as: sent
        - expect: as_written
          say: After `kubectl replace`, the port is there once, as it is written.

  - name: two-protocols
    severity: note
    pitfall: udp-beside-tcp
    mended-by: server-side-adds-udp
    kinds: *patched
    each: container.ports
    define:
      twins: container.ports.slice(0, index).filter(p, p.containerPort == item.containerPort)
    when: index > 0 && size(twins) > 0 && twins.all(p, p.protocol != item.protocol)
    message: >-
      The container `${{ container.name }}` has port ${{ item.containerPort }} for both ${{ twins[0].protocol }} and
      ${{ item.protocol }}. To `kubectl apply` and Helm 3 they are one port, so an update that adds or removes one of
      them goes wrong.
    fix: Use server-side apply, which knows a port by its number and its protocol.

  - name: lost-in-update
    severity: warning
    pitfall: old-ports-vanish
    mended-by: replace
    kinds: *patched
    each: container.ports
    define:
      now: size(container.ports.filter(p, p.containerPort == item.containerPort))
      before: size(oldContainer.ports.filter(p, p.containerPort == item.containerPort))
    when: >-
      before > 0 && now != before && !container.ports.slice(0, index).exists(p, p.containerPort == item.containerPort)
    message: >-
      The entries for port ${{ item.containerPort }} in the container `${{ container.name }}` go from ${{ before }} to
      ${{ now }}. If `kubectl apply` or Helm 3 sends this as a patch, the live ports will not be those of the manifest.
    fix: Send this update with `kubectl replace`, and read the ports back.

near-misses:
  - title: one port under two names
    objects:
      - &twice
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          template:
            spec: {containers: [{name: a, ports: [{name: x, containerPort: 80, protocol: TCP}, {containerPort: 80}]}]}
    finds: [duplicate warning web]
  - title: TCP beside UDP
    objects:
      - &both
        <<: *twice
        spec:
          template: {spec: {containers: [{name: a, ports: [{containerPort: 80}, {containerPort: 80, protocol: UDP}]}]}}
    finds: [two-protocols note web]
  - title: the same port in two containers
    objects:
      - &once
        <<: *twice
        spec:
          template:
            spec: {containers: [{name: a, ports: [{containerPort: 80}]}, {name: b, ports: [{containerPort: 80}]}]}
    finds: []
  - title: the ports of a Job are never patched
    objects: [{<<: *twice, apiVersion: batch/v1, kind: Job}]
    finds: []
  - {title: UDP is added, old: [*once], objects: [*both], finds: [two-protocols note web, lost-in-update warning web]}
  - {title: a duplicate is removed, old: [*twice], objects: [*once], finds: [lost-in-update warning web]}
  - title: both protocols are added at once
    old: [{<<: *twice, spec: {template: {spec: {containers: [{name: a}]}}}}]
    objects: [*both]
    finds: [two-protocols note web]
