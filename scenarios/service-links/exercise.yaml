# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The cache crashes over a setting that nobody made
task: |
  The Deployment `cache` ran well until its pod was replaced. Now it crashes at every start, though nobody has changed
  it. Make it answer again, with the same image:

      kubectl exec deployment/client -- wget -qO- http://cache:6379/hostname

  It must also survive the next replacement of its pod. The check replaces it.
hints:
  - Read `kubectl logs deployment/cache`. Does the Deployment set that value?
  - Look at `kubectl exec deployment/client -- env`. Which object has the address that you see there?
  - The kubelet sets variables for each Service. A pod can turn that off with `enableServiceLinks`, or set its own.
watch:
  cache: deployment/cache
  client: deployment/client
  pods: pods -l app=cache
define:
  # Every pod is of the latest template.
  up_to_date: >-
    cache.status.observedGeneration == cache.metadata.generation && cache.status.updatedReplicas == cache.spec.replicas
    && size(pods) == cache.spec.replicas && !pods.exists(p, terminating(p))
  has_restarted: pods.exists(p, p.status.containerStatuses.exists(c, c.restartCount > 0))
steps:
  - kubectl: apply -f ../../manifests/service-links/exercise/service.yaml -f ../../manifests/service-links/exercise/client.yaml
  - image:
      push: cache:v1
      files:
        /app/cache: |
          #!/bin/sh
          trap exit TERM
          port=${CACHE_PORT:-6379}
          case $port in
            *[!0-9]*) echo "invalid port number: $port"; exit 1 ;;
          esac
          echo "listening on $port"
          httpd -f -p "$port" -h /etc & wait
    as: program
  - eventually: rolledOut(client) && size(slices) > 0
  - kubectl: apply -f -
    stdin-file: ../../manifests/service-links/exercise/app.yaml
    replace: {"busybox:1.37": "${{ program.ref }}"}
  - eventually: has_restarted
  - kubectl: logs deployment/cache
    may-fail: true
    until: "result.code == 0 && result.stdout.contains('invalid port number: tcp://')"
within: 60s
solved:
  - expect: cache != null && cache.spec.replicas > 0
    say: The Deployment `cache` asks for a pod.
  - expect: cache.spec.template.spec.containers.exists(c, c.image == program.ref)
    say: It runs the same image as before.
  - kubectl: delete pods -l app=cache
    say: Its pod can be replaced.
  - eventually: up_to_date && (rolledOut(cache) || has_restarted)
    say: A new pod starts.
  - expect: "!has_restarted"
    say: It does not crash.
  - kubectl: exec deployment/client -- timeout 3 wget -qO- http://cache:6379/hostname
    may-fail: true
    until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
    within: 20s
    say: It answers `client` at `http://cache:6379`.
solution:
  - kubectl: exec deployment/client -- sh -c 'env | grep CACHE_PORT='
    say: The Service `cache` sets `CACHE_PORT` in every container that starts after it. The program reads that name.
  - kubectl: patch deployment cache -p '{"spec":{"template":{"spec":{"enableServiceLinks":false}}}}'
    say: Without these variables it uses its default. DNS still finds every Service.
