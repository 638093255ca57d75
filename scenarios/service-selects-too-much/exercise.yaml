# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: About every second request to the shop fails
task: |
  All pods are ready, and none has restarted. Yet this fails about every second time:

      kubectl exec deployment/client -- wget -qO- http://shop/hostname

  Make `web` answer every request. The shop needs its `worker` too, so keep that running and ready.
hints:
  - Where does the Service send its requests? Look at `kubectl describe service shop`.
  - Find each of its endpoints in `kubectl get pods -o wide --show-labels`. Does each of these pods listen?
  - The Service's selector also fits the worker. Add a label that only the web server has.
watch:
  web: deployment/web
  worker: deployment/worker
  client: deployment/client
  slices: endpointslices -l kubernetes.io/service-name=shop
define:
  backends: >-
    slices.filter(s, s.?endpoints.orValue(null) != null && s.?ports.orValue(null) != null && size(s.ports) > 0)
    .map(s, s.endpoints).flatten()
steps:
  - kubectl: apply -f ../../manifests/service-selects-too-much/exercise/app.yaml
  - eventually: rolledOut(web) && rolledOut(worker) && rolledOut(client)
  - kubectl: exec deployment/client -- sh -c 'for n in $(seq 20); do timeout 3 wget -qO- http://shop/hostname || true; done'
    until: result.stdout.contains('web-') && result.stderr.contains('Connection refused')
within: 60s
solved:
  - expect: web != null && web.spec.replicas > 0
    say: The Deployment `web` asks for a pod.
  - expect: worker != null && worker.spec.replicas > 0
    say: The Deployment `worker` asks for a pod.
  - eventually: rolledOut(web) && rolledOut(worker)
    say: Both are ready.
  - kubectl: exec deployment/client -- sh -ec 'for n in $(seq 30); do timeout 3 wget -qO- http://shop/hostname; done'
    may-fail: true
    until: result.code == 0 && size(result.stdout.findAll('(?m)^web-')) == 30
    within: 15s
    say: "`web` answers thirty requests in a row."
  - eventually: size(backends) > 0 && backends.all(e, e.targetRef.name.startsWith('web-'))
    within: 15s
    say: That holds for any client and any number of requests.
solution:
  - kubectl: get pods -l app=shop --show-labels
    say: The Service selects `app=shop`. The worker has that label too, and does not listen.
  - kubectl: set selector service shop app=shop,component=web
    say: One more label leaves the worker out.
