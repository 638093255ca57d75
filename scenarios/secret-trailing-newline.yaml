# yaml-language-server: $schema=../docs/scenario.schema.json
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

exercise:
  title: The database refuses a password that looks right
  task: |
    The log of the Deployment `orders` says that the database refuses its login. The password is `swordfish`, and it
    works when you type it:

        kubectl exec deployment/orders -- wget -qO- http://shop:swordfish@database/hostname

    Make `orders` log in. Its password must still come from a Secret. Leave the database and the image as they are.
  hints:
    - Where does `orders` get its password, and what exactly arrives?
    - Count the bytes, with `kubectl exec deployment/orders -- sh -c 'printf %s "$PASSWORD" | od -c'`.
    - The Secret's value ends in a newline. Write it again without one. A container reads its variables only as it starts.
  watch:
    orders: deployment/orders
    database: deployment/database
    pods: pods -l app=orders
  steps:
    - image:
        push: shop:v1
        files:
          /app/database: |
            #!/bin/sh
            trap exit TERM
            echo /:shop:swordfish > /tmp/users
            httpd -f -p 8080 -h /etc -c /tmp/users & wait
          /app/orders: |
            #!/bin/sh
            trap exit TERM
            login=$(printf 'shop:%s' "$PASSWORD" | base64)
            while true; do
              case $(timeout 3 wget -SO /dev/null --header "Authorization: Basic $login" http://database/hostname 2>&1) in
                *'200 OK'*) echo logged in ;;
                *'401 Unauthorized'*) echo 'password authentication failed for user "shop"' ;;
                *) echo waiting for the database ;;
              esac
              sleep 3 & wait $!
            done
      as: program
    - kubectl: apply -f -
      stdin-file: ../manifests/secret-trailing-newline/exercise/app.yaml
      replace: {"busybox:1.37": "${{ program.ref }}"}
    - eventually: rolledOut(orders) && rolledOut(database)
    - let: {database_as_given: database.spec.template.spec}
    - kubectl: exec deployment/orders -- timeout 3 wget -qO- http://shop:swordfish@database/hostname
      may-fail: true
      until: result.code == 0
    - kubectl: logs deployment/orders --tail=1
      until: result.stdout.contains('authentication failed')
  within: 60s
  solved:
    - expect: orders != null && orders.spec.replicas > 0
      say: The Deployment `orders` asks for a pod.
    - expect: orders.spec.template.spec.containers.exists(c, c.image == program.ref)
      say: It runs the same image as before.
    - expect: database != null && database.spec.replicas > 0 && database.spec.template.spec == database_as_given
      say: The database is as it was.
    - expect: >-
        orders.spec.template.spec.?volumes.orValue([]).exists(v, has(v.secret))
        || orders.spec.template.spec.containers.exists(c,
        !c.?env.orValue([]).exists(e, e.?value.orValue('').contains('swordfish'))
        && (c.?env.orValue([]).exists(e, e.?valueFrom.?secretKeyRef.hasValue())
        || c.?envFrom.orValue([]).exists(e, has(e.secretRef))))
      say: The password comes from a Secret.
    - eventually: rolledOut(orders) && size(pods) == orders.spec.replicas
      say: The pod of `orders` is ready.
    - kubectl: logs deployment/orders --tail=1
      until: result.stdout.matches('logged in|authentication failed')
      as: login
      say: It reaches the database.
    - expect: login.stdout.contains('logged in')
      say: The running pod is logged in.
  solution:
    - kubectl: exec deployment/orders -- sh -c 'printf %s "$PASSWORD" | od -c'
      say: The password ends in a newline, as it does after `echo swordfish | base64`.
    - kubectl: patch secret database -p '{"stringData":{"password":"swordfish"}}'
      say: With `stringData`, Kubernetes does the encoding.
    - kubectl: rollout restart deployment/orders
      say: Only a new container gets the new value.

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
