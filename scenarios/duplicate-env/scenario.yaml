# yaml-language-server: $schema=../../docs/scenario.schema.json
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
  - kubectl: apply -f ../../manifests/duplicate-env/twice.yaml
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
      - kubectl: apply -f ../../manifests/duplicate-env/once.yaml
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
      - kubectl: apply -f ../../manifests/duplicate-env/once.yaml
      - expect: "!has_the_variable"
        say: LOG_LEVEL has left the pod template altogether.
      - kubectl: apply -f ../../manifests/duplicate-env/once.yaml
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
      - kubectl: replace --save-config -f ../../manifests/duplicate-env/once.yaml
        say: With --save-config, the next apply compares with this manifest, and not with the old one.
      - kubectl: apply -f ../../manifests/duplicate-env/once.yaml
      - expect: size(app.spec.template.spec.containers[0].env) == 2
        say: The duplicate is gone, and a later apply changes nothing.
      - *look-in-the-pod
      - expect: environment.stdout.contains('LOG_LEVEL=debug')
        say: The process sees LOG_LEVEL=debug.
