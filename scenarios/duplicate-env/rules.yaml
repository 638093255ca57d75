# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: twice
    severity: warning
    pitfall: both-removed
    mended-by: replace
    # The template of a Pod or a Job is never patched.
    kinds: &patched [Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController, CronJob]
    each: >-
      cel.bind(names, container.env.map(e, e.name),
      lists.range(size(names)).filter(i, names.lastIndexOf(names[i]) > i))
    define:
      variable: container.env[item].name
    when: item >= 0
    at: container.env[${{ item }}]
    message: >-
      The container `${{ container.name }}` lists `${{ variable }}` again further down, and the last entry wins. If you
      remove one of them later, a client-side `kubectl apply` removes both.
    fix: Keep one entry. If the duplicate is deployed already, make that change with `kubectl replace --save-config`.
    patch:
      container.env[${{ item }}]: null
    proof:
      vars: &vars {owner: container.name, variable: variable}
      watch: &watch
        workload: ${{ kind }}/${{ name }}
      define: &entries
        inner: "workload.spec[kind == 'cronjob' ? 'jobTemplate' : 'template']"
        template: "kind == 'cronjob' ? inner.spec.template : inner"
        entries: >-
          size((template.spec.containers + template.spec.?initContainers.orValue([]))
          .filter(c, c.name == owner)[0].?env.orValue([]).filter(e, e.name == variable))
      setup:
        - kubectl: apply -f ${{ found }}
        - expect: entries > 1
      pitfall:
        - kubectl: apply -f ${{ mended }}
        - &gone
          expect: entries == 0
          say: After an apply that removes one entry, the pod template has no ${{ variable }} at all.
      fix:
        - kubectl: replace --save-config -f ${{ mended }}
        - kubectl: apply -f ${{ mended }}
        - &kept
          expect: entries > 0
          say: After kubectl replace, ${{ variable }} is there, and the next apply leaves it.

  - name: removed
    severity: error
    pitfall: both-removed
    mended-by: [replace, apply-again]
    kinds: *patched
    each: >-
      cel.bind(names, oldContainer.env.map(e, e.name),
      names.distinct().filter(n, names.indexOf(n) != names.lastIndexOf(n)))
    define:
      variable: item
      left: size(container.env.filter(e, e.name == item))
    when: left > 0 && left < size(oldContainer.env.filter(e, e.name == item))
    at: container.env[${{ container.env.map(e, e.name).indexOf(item) }}]
    message: >-
      This change removes a duplicate of `${{ item }}` from the container `${{ container.name }}`. A client-side apply
      removes every entry of that name, so the new pods start without the variable.
    fix: Make this one change with `kubectl replace --save-config`.
    proof:
      vars: *vars
      watch: *watch
      define: *entries
      setup:
        - kubectl: apply -f ${{ old }}
        - expect: entries > 1
      pitfall:
        - kubectl: apply -f ${{ found }}
        - *gone
      fix:
        - kubectl: replace --save-config -f ${{ found }}
        - kubectl: apply -f ${{ found }}
        - *kept

near-misses:
  - title: a variable that is listed twice
    objects:
      - &twice
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: &template {spec: {containers: [{name: app, env: [{name: A}, {name: B}, {name: A, value: a}]}]}}}
    finds: [twice warning web]
  - title: in a CronJob's init container
    objects:
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {name: report}
        spec:
          jobTemplate:
            spec: {template: {spec: {initContainers: [{name: a, env: [{name: A}, {name: A}]}], containers: [{name: b}]}}}
    finds: [twice warning report]
  - title: a Job is never patched
    objects: [{apiVersion: batch/v1, kind: Job, metadata: {name: report}, spec: {template: *template}}]
    finds: []
  - title: once in each of two containers
    objects:
      - <<: *twice
        spec: {template: {spec: {containers: [{name: app, env: [{name: A}]}, {name: proxy, env: [{name: A}]}]}}}
    finds: []
  - title: the duplicate is removed
    old: [*twice]
    objects: [{<<: *twice, spec: {template: {spec: {containers: [{name: app, env: [{name: B}, {name: A}]}]}}}}]
    finds: [removed error web]
  - title: both are removed on purpose
    old: [*twice]
    objects: [{<<: *twice, spec: {template: {spec: {containers: [{name: app, env: [{name: B}]}]}}}}]
    finds: []
