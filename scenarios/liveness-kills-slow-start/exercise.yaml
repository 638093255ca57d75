# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The pod restarts again and again, and logs no error
task: |
  Since the shop has more products, the pod of `catalogue` restarts again and again. Its log shows no error.

  Make it come up without a restart, with the same image. A server that stops answering later must still be restarted
  within a minute. The check replaces the pod, and tries both.
hints:
  - Who ends the container? Read the events in `kubectl describe pod -l app=catalogue`.
  - Compare the time that the log announces with the time that the line `Liveness:` allows.
  - A `startupProbe` holds the liveness probe back until it has passed once.
watch:
  catalogue: deployment/catalogue
  pods: pods -l app=catalogue
define:
  # Every pod is of the latest template.
  up_to_date: >-
    catalogue.status.observedGeneration == catalogue.metadata.generation && catalogue.status.updatedReplicas == catalogue.spec.replicas
    && size(pods) == catalogue.spec.replicas && !pods.exists(p, terminating(p))
  has_restarted: pods.exists(p, p.status.containerStatuses.exists(c, c.restartCount > 0))
steps:
  - image:
      push: catalogue:v1
      files:
        /app/catalogue: |
          #!/bin/sh
          trap exit TERM
          echo 'loading 48000 products, which takes about 15 seconds'
          sleep 15 & wait $!
          httpd -f -p 8080 -h /etc &
          echo $! > /tmp/server.pid
          echo listening on 8080
          sleep 2147483647 & wait
    as: program
  - kubectl: apply -f -
    stdin-file: ../../manifests/liveness-kills-slow-start/exercise/app.yaml
    replace: {"busybox:1.37": "${{ program.ref }}"}
  - eventually: has_restarted
within: 75s
solved:
  - expect: catalogue != null && catalogue.spec.replicas > 0
    say: The Deployment `catalogue` asks for a pod.
  - expect: catalogue.spec.template.spec.containers.exists(c, c.image == program.ref)
    say: It runs the same image as before.
  - expect: catalogue.spec.template.spec.containers.exists(c, has(c.livenessProbe))
    say: Something would still restart a server that stops answering.
  - kubectl: delete pods -l app=catalogue
    say: Its pod can be replaced.
  - eventually: up_to_date && (pods.all(p, running(p)) || has_restarted)
    say: A new pod starts.
  - eventually: up_to_date && (pods.all(p, ready(p)) || has_restarted)
    say: Its start comes to an end.
  - expect: "!has_restarted"
    say: It is not restarted on the way.
  # Without a readiness probe, a pod is ready before its server listens.
  - kubectl: exec deployment/catalogue -- sh -c 'test -s /tmp/server.pid && wget -qO- http://127.0.0.1:8080/hostname'
    may-fail: true
    until: result.code == 0
    within: 45s
    say: The server answers.
  - expect: "!has_restarted"
    say: It still has not been restarted.
  - kubectl: exec deployment/catalogue -- sh -c 'kill $(cat /tmp/server.pid)'
    say: The server can be made to stop answering.
  - eventually: has_restarted
    say: Then it is restarted.
solution:
  - kubectl: >-
      patch deployment catalogue --type=json -p
      '[{"op":"add","path":"/spec/template/spec/containers/0/startupProbe",
      "value":{"httpGet":{"path":"/hostname","port":8080},"periodSeconds":2,"timeoutSeconds":5,"failureThreshold":60}}]'
    say: >-
      The liveness probe gave up after four seconds of a start that takes fifteen. A startup probe holds it back for up
      to two minutes, and leaves it as strict afterwards.
