# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: After a security review, the pod does not start
task: |
  The Deployment `web` was changed after a security review. Since then its pod does not start, and has no log.

  Make it serve on port 8080 again. The review's demand stands: the server may not run as root.
hints:
  - The events in `kubectl describe pod -l app=web` say why there is no container.
  - "`runAsNonRoot` only forbids a user. What chooses one, if the image does not?"
  - Add a numeric `runAsUser` to the `securityContext`.
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  # Every pod is of the latest template.
  up_to_date: >-
    web.status.observedGeneration == web.metadata.generation && web.status.updatedReplicas == web.spec.replicas
    && size(pods) == web.spec.replicas && !pods.exists(p, terminating(p))
  is_refused: >-
    pods.exists(p, p.status.containerStatuses.exists(c,
    c.state.?waiting.?reason.orValue('') == 'CreateContainerConfigError'))
steps:
  - kubectl: apply -f ../../manifests/run-as-non-root-refused/exercise/app.yaml
  - eventually: is_refused
within: 60s
solved:
  - expect: web != null && web.spec.replicas > 0
    say: The Deployment `web` asks for a pod.
  - eventually: up_to_date && (rolledOut(web) || is_refused)
    say: A node tries to start its pod.
  - expect: size(pods) > 0 && pods.all(p, ready(p))
    say: The pod is ready.
  - kubectl: exec deployment/web -- wget -qO- http://127.0.0.1:8080/hostname
    may-fail: true
    until: result.code == 0
    within: 15s
    say: The server answers.
  - kubectl: exec deployment/web -- ps -o user,comm
    as: processes
    say: Its processes can be listed.
  - expect: processes.stdout.contains('httpd') && !processes.stdout.matches(r'(?m)^root\s+httpd')
    say: It does not run as root.
solution:
  - kubectl: patch deployment web -p '{"spec":{"template":{"spec":{"securityContext":{"runAsUser":1000}}}}}'
    say: The image names no user, so it would run as root, which `runAsNonRoot` forbids. `runAsUser` chooses another.
