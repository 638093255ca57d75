# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: Two peers announce an address that nobody can use
task: |
  Each pod of the Deployment `peer` logs the address at which the others can reach it. That should be its own, such
  as `announcing http://10.244.1.7:8080`, but `kubectl logs -l app=peer` shows no IP address at all.

  Make each pod announce its own address. Keep at least two of them.
hints:
  - Compare `kubectl exec deployment/peer -- env` with the `env` of the Deployment.
  - "`POD_IP` has the right value. When does the kubelet fill in a reference such as `$(POD_IP)`?"
  - A variable can refer only to those that stand above it in the list.
watch:
  peer: deployment/peer
  pods: pods -l app=peer
steps:
  - kubectl: apply -f ../../manifests/env-order/exercise/app.yaml
  - eventually: rolledOut(peer)
  - kubectl: logs -l app=peer
    until: size(result.stdout.findAll(r'announcing http://\$\(POD_IP\)')) == 2
within: 60s
solved:
  - expect: peer != null && peer.spec.replicas >= 2
    say: The Deployment `peer` asks for at least two pods.
  - eventually: rolledOut(peer) && size(pods) == peer.spec.replicas
    say: They are ready.
  - kubectl: logs -l app=peer
    until: size(result.stdout.findAll('announcing')) >= size(pods)
    within: 15s
    as: announced
    say: Each announces an address.
  - expect: size(pods) > 0 && pods.all(p, announced.stdout.contains('announcing http://' + p.status.podIP + ':8080'))
    say: That address is its own.
solution:
  - kubectl: >-
      patch deployment peer --type=json -p
      '[{"op":"move","from":"/spec/template/spec/containers/0/env/2","path":"/spec/template/spec/containers/0/env/0"}]'
    say: The kubelet expands `env` from top to bottom, so `POD_IP` must stand above the variable that refers to it.
