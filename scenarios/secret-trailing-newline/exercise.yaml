# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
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
    stdin-file: ../../manifests/secret-trailing-newline/exercise/app.yaml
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
