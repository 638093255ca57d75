# yaml-language-server: $schema=../../docs/scenario.schema.json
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
      - kubectl: apply -f ../../manifests/env-order/defined-later.yaml
      - *print
      - expect: "!expanded && printed.stdout.contains('$(DATABASE_HOST)')"
        say: No. The reference arrives as text.

  - name: defined-first
    title: In the other order it is expanded
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/env-order/defined-first.yaml
      - *print
      - expect: expanded
        say: It is.

  - name: braces
    title: The shell's braces are not expanded in any order
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/env-order/braces.yaml
      - *print
      - expect: "!expanded && printed.stdout.contains('{DATABASE_HOST}')"
        say: No. Kubernetes knows only round brackets.
