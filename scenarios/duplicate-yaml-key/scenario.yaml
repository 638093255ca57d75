# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A second env key in a container silently replaces the first
tags: [config, apply]
level: beginner
highlight: [env]
keywords: >-
  repeated field or section is ignored, dropped, overwritten; last one wins; envFrom, volumes, labels,
  annotations written twice; yaml unmarshal errors, key already set in map; missing vanished lost unset
  undefined yamllint helm pasted indentation duplicated sections malformedyamlerror line construct
  volumemounts extraenv absent printenv lint
about: |
  **What you see.** The manifest plainly sets a variable, a port or a volume mount, and the pod does not
  have it. kubectl reported no error.

  **Why.** The same key appears twice in one map, often because a template adds an `env:` block to a
  container that has one. YAML forbids that, but kubectl's parser keeps the last block and drops the
  other. It sends JSON, so the server never sees the duplicate. Stricter tools, such as kustomize and
  Flux, stop with `mapping key "env" already defined`.

  **What to do.** Merge the two blocks into one, and run a YAML linter over what your templates render.
  kubectl's strict validation does not catch it.
sources:
  - https://github.com/kubernetes/kubernetes/issues/99286
  - https://github.com/kubernetes/kubernetes/issues/89303

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
define:
  names: web.spec.template.spec.containers[0].env.map(e, e.name)
  has_both: names == ['DATABASE_HOST', 'LOG_LEVEL']

cases:
  - name: first-block-lost
    title: Only the last env block is stored
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/duplicate-yaml-key/two-blocks.yaml
        ask: The container has two env blocks. Is that an error?
      - &lost
        expect: "!has_both && names == ['LOG_LEVEL']"
        say: It is accepted, and DATABASE_HOST is gone.

  - name: one-block
    title: One block keeps both variables
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/duplicate-yaml-key/one-block.yaml
      - expect: has_both
        say: Both are stored.

  - name: strict-validation
    title: Strict validation does not see the duplicate
    role: caveat
    versions: ">=1.25"
    steps:
      - kubectl: apply --server-side --validate=strict -f ../../manifests/duplicate-yaml-key/two-blocks.yaml
      - *lost
