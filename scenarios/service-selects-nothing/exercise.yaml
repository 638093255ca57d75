# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The shop is ready, and every connection is refused
task: |
  The pod of the Deployment `web` is ready. Yet this fails:

      kubectl exec deployment/client -- wget -qO- http://web/hostname

  Make `web` answer at that address, also after its pod has been replaced. The check replaces it.
hints:
  - Where does the Service send its requests? Look at `kubectl describe service web`.
  - Compare the Service's selector with `kubectl get pods --show-labels`.
  - The selector has the labels of the Deployment. It needs those of the pod template.
watch:
  web: deployment/web
  client: deployment/client
  pods: pods -l app=web
steps:
  - kubectl: apply -f ../../manifests/service-selects-nothing/exercise/app.yaml
  - eventually: rolledOut(web) && rolledOut(client) && size(slices) > 0
  - kubectl: exec deployment/client -- timeout 3 wget -qO- http://web/hostname
    may-fail: true
    until: result.stderr.contains('Connection refused')
within: 60s
solved:
  - expect: web != null && web.spec.replicas > 0
    say: The Deployment `web` asks for a pod.
  - kubectl: delete pods -l app=web
    say: Its pod can be replaced.
  - eventually: rolledOut(web) && size(pods) == web.spec.replicas
    say: The new pod is ready.
  - kubectl: exec deployment/client -- timeout 3 wget -qO- http://web/hostname
    may-fail: true
    until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
    within: 15s
    say: It answers `client` at `http://web`.
solution:
  - kubectl: get pods --show-labels
    say: The pod has `tier=front`. The Service asks for `tier=frontend`, which only the Deployment itself has.
  - kubectl: set selector service web app=web,tier=front
    say: With the pod's labels as its selector, the Service gets an endpoint.
