# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A password that was encoded with echo reaches the program with a line end
tags: [config]
level: beginner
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
      - kubectl: apply -f ../manifests/secret-trailing-newline/pod.yaml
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
      - kubectl: apply -f ../manifests/secret-trailing-newline/echo.yaml
      - *count
      - &ten
        expect: has_a_line_end
        say: Ten. The last is a line end.

  - name: string-data
    title: stringData needs no encoding
    role: fix
    steps:
      - kubectl: apply -f ../manifests/secret-trailing-newline/string-data.yaml
      - *count
      - expect: "!has_a_line_end && length.stdout.trim() == '9'"
        say: Nine.

  - name: block-scalar
    title: A block scalar in stringData brings the line end back
    role: caveat
    steps:
      - kubectl: apply -f ../manifests/secret-trailing-newline/block-scalar.yaml
      - *count
      - *ten

detect:
  - name: line-end
    severity: warning
    pitfall: encoded-with-echo
    mended-by: string-data
    kinds: Secret
    each: object.stringData.map(k, k) + object.data.filter(k, !(k in object.stringData))
    define:
      is_text: item in object.stringData
      value: "is_text ? object.stringData[item] : string(base64.decode(object.data[item]))"
      readers: >-
        objects.Workload.filter(w, (objects.Workload[w].pod.spec.containers
        + objects.Workload[w].pod.spec.initContainers).exists(c,
        c.envFrom.exists(s, s.?secretRef.?name.orValue('') == object.metadata.name)
        || c.env.exists(e, like(e, {'valueFrom': {'secretKeyRef': {'name': object.metadata.name, 'key': item}}}))))
    # One word and a line end. A key with a dot is a file's name, unless a variable is made of it.
    when: value.matches(r'^x+\r?\n$') && (!item.contains('.') || size(readers) > 0)
    note-when: size(readers) == 0
    at: "object.${{ is_text ? 'stringData' : 'data' }}[${{ strings.quote(item) }}]"
    message: >-
      The value of `${{ item }}` ends in a newline${{ size(readers) == 0 ? ''
      : ', and `' + readers[0] + '` gets it as a variable' }}. Unless the program trims it, a password or a token will
      not match.
    fix: >-
      ${{ is_text ? 'Write the value without its line end: as a block, with `|-`.'
      : 'Encode it again with `printf %s VALUE | base64`.' }}
