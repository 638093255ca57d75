# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The shop works for its developer, and for nobody else
task: |
  The developer of `web` has tried it with `kubectl port-forward`, and says that it works. Yet this is refused:

      kubectl exec deployment/client -- wget -qO- http://web/hostname

  Make `web` answer at that address.
hints:
  - Does the Service have an endpoint? If so, send the request from `client` straight to that address.
  - See what listens in the pod, with `kubectl exec deployment/web -- netstat -ltn`.
  - Other pods cannot reach 127.0.0.1 of this one. Find where the server gets that address, and give it `0.0.0.0`.
watch:
  web: deployment/web
  client: deployment/client
  pods: pods -l app=web
steps:
  - kubectl: apply -f ../../manifests/listens-on-loopback/exercise/app.yaml
  - eventually: rolledOut(web) && rolledOut(client)
  - kubectl: exec deployment/web -- wget -qO- http://127.0.0.1:8080/hostname
    may-fail: true
    until: result.code == 0
  - kubectl: exec deployment/client -- timeout 3 wget -qO- http://${{ pods[0].status.podIP }}:8080/hostname
    may-fail: true
    until: result.stderr.contains('Connection refused')
within: 60s
solved:
  - expect: web != null && web.spec.replicas > 0
    say: The Deployment `web` asks for a pod.
  - eventually: rolledOut(web) && size(pods) == web.spec.replicas
    say: Its pod is ready.
  - kubectl: exec deployment/client -- timeout 3 wget -qO- http://web/hostname
    may-fail: true
    until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
    within: 15s
    say: It answers `client` at `http://web`.
solution:
  - kubectl: exec deployment/web -- netstat -ltn
    say: The server listens on 127.0.0.1. `port-forward` connects there, but a Service uses the pod's address.
  - kubectl: set env deployment/web HOST=0.0.0.0
    say: Now it listens on all of the pod's addresses.
