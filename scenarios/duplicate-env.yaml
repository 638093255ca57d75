# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: Removing a duplicate environment variable removes the original too
tags: [apply, config]
level: intermediate
highlight: [LOG_LEVEL]
symptoms:
  - hides previous definition of
keywords: >-
  environment variable defined twice disappears, is missing or unset after apply; hides previous definition;
  the order in patch list doesn't match $setElementOrder list; duplicate entries for key; vanished lost gone
  deduplicate cleanup redundant repeated double extraenv helm argocd strategic merge var dropped warning
  comparisonerror diff copy keyerror undefined
about: |
  A container lists a variable twice, perhaps once from a chart and once from your values. That is
  allowed, and the later entry wins. You tidy up by deleting one, apply, and the new pods have no
  such variable at all.

  Client-side apply identifies an entry of `env` by its name. It sees that an entry has left the
  manifest, and sends a patch that deletes that name, which matches both.

  A second apply of the same manifest brings the variable back, but by then pods have started
  without it. `kubectl replace` sends the whole list, and gets there in one step.
sources: [https://github.com/kubernetes/kubernetes/issues/58477]
needs: {pod-security: baseline}
watch:
  app: deployment/app
  pods: pods -l app=app
define:
  has_the_variable: app.spec.template.spec.containers[0].?env.orValue([]).exists(e, e.name == 'LOG_LEVEL')

setup:
  - kubectl: apply -f ../manifests/duplicate-env/twice.yaml
    say: LOG_LEVEL is listed twice, as info and then as debug.

x-look: &look-in-the-pod
  steps:
    - eventually: rolledOut(app) && size(pods.filter(p, ready(p))) == 1
      within: 2m
      say: The new pod has taken over.
    - kubectl: exec ${{ pods.filter(p, ready(p))[0].metadata.name }} -- env
      as: environment

cases:
  - name: both-removed
    title: The apply removes both entries
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/duplicate-env/once.yaml
      - expect: "!has_the_variable"
        ask: The manifest now lists LOG_LEVEL once, as debug. What will the pod see?
        say: LOG_LEVEL has left the pod template altogether.
      - *look-in-the-pod
      - expect: environment.stdout.contains('REGION=north') && !environment.stdout.contains('LOG_LEVEL')
        say: The process has its other variable, but no LOG_LEVEL.

  - name: apply-again
    title: A second apply restores the variable
    role: fix
    steps:
      - kubectl: apply -f ../manifests/duplicate-env/once.yaml
      - expect: "!has_the_variable"
        say: LOG_LEVEL has left the pod template altogether.
      - kubectl: apply -f ../manifests/duplicate-env/once.yaml
        say: This time kubectl finds the entry missing from the live object, and adds it.
      - expect: has_the_variable
        say: LOG_LEVEL is back in the template.
      - *look-in-the-pod
      - expect: environment.stdout.contains('LOG_LEVEL=debug')
        say: The process sees LOG_LEVEL=debug.

  - name: replace
    title: With kubectl replace, the variable is never missing
    role: fix
    always: [has_the_variable]
    steps:
      - kubectl: replace --save-config -f ../manifests/duplicate-env/once.yaml
        say: With --save-config, the next apply compares with this manifest, and not with the old one.
      - kubectl: apply -f ../manifests/duplicate-env/once.yaml
      - expect: size(app.spec.template.spec.containers[0].env) == 2
        say: The duplicate is gone, and a later apply changes nothing.
      - *look-in-the-pod
      - expect: environment.stdout.contains('LOG_LEVEL=debug')
        say: The process sees LOG_LEVEL=debug.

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
