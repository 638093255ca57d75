# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A password that was encoded with echo reaches the program with a line end
tags: [config]
level: beginner
highlight: [data, stringData, secretKeyRef]
keywords: >-
  login works with credentials typed inline, but fails when they come from a secret; wrong password, API key
  or token; extra character, whitespace, space, line break at the end; base64; postgres mysql redis mongodb
  wrongpass unauthorized incorrect bearer authorization invalidheader signaturedoesnotmatch secretkeyref
  linefeed lf crlf 0a hexdump invisible hidden trim correct
about: |
  **What you see.** The password in the Secret looks right when you decode it, and works when you type
  it. Yet the application's login is rejected: the database says `password authentication failed` or
  `Access denied`, or an HTTP client reports an `invalid header field value` for its token.

  **Why.** `echo` ends its output with a newline, so `echo ... | base64` encodes one more character than
  you meant. Kubernetes passes the bytes on as they are. Such a value often ends in `K`, `o=` or `Cg==`.

  **What to do.** Encode with `printf %s` or `echo -n`, or leave the encoding to Kubernetes with
  `stringData`. There, do not write the value as a `|` block, which ends in a newline too.
sources:
  - https://github.com/kubernetes/kubernetes/issues/28086
  - https://github.com/AliyunContainerService/serverless-k8s-examples/pull/39

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  has_a_line_end: int(length.stdout.trim()) == size('swordfish\n')

x-steps:
  - &count
    steps:
      - kubectl: apply -f ../../manifests/secret-trailing-newline/pod.yaml
      - eventually: pod.status.phase == 'Succeeded'
        say: The program has counted the characters of its password.
      - kubectl: logs app
        as: length
        ask: The password is swordfish, which has nine letters. How many does the program get?

cases:
  - name: encoded-with-echo
    title: The program gets one character too many
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/secret-trailing-newline/echo.yaml
      - *count
      - &ten
        expect: has_a_line_end
        say: Ten. The last is a line end.

  - name: string-data
    title: stringData needs no encoding
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/secret-trailing-newline/string-data.yaml
      - *count
      - expect: "!has_a_line_end && length.stdout.trim() == '9'"
        say: Nine.

  - name: block-scalar
    title: A block scalar in stringData brings the line end back
    role: caveat
    steps:
      - kubectl: apply -f ../../manifests/secret-trailing-newline/block-scalar.yaml
      - *count
      - *ten
