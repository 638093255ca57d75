# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: Both replicas keep landing on one node
task: |
  `runner` has two replicas so that it survives the loss of a node, yet both run on the same one. Make them
  run on different nodes, also after they are replaced. Keep their preference for that node, and do not
  change the nodes.

  The check deletes the pods, and looks where their successors run.
hints:
  - The pod template has a rule that should keep them apart. Read it word by word.
  - The rule tells nodes apart by a label. Compare it with `kubectl get nodes --show-labels`.
  - No node has the label in `topologyKey`, so the rule forbids nothing. Which label names each node?
define:
  settled: rolledOut(deployment) && size(pods) == deployment.spec.replicas && pods.all(p, ready(p))
steps:
  - let: {preferred: favourite}
  - kubectl: apply -f -
    stdin-file: ../../manifests/anti-affinity/wrong-key.yaml
    replace: {roomy-node: "${{ preferred }}"}
  - eventually: settled
    within: 3m
  - let: {preference: deployment.spec.template.spec.affinity.nodeAffinity}
  - expect: together
within: 2m
solved:
  - expect: deployment != null && deployment.spec.replicas >= 2
    say: The Deployment `runner` asks for two pods or more.
  - expect: "like(deployment, {'spec': {'template': {'spec': {'affinity': {'nodeAffinity': preference}}}}})"
    say: Its pods still prefer the same node.
  - eventually: settled
    say: Every replica is up to date and ready.
  - expect: "!together"
    say: Each replica has a node to itself.
  - let: {earlier: "pods.map(p, p.metadata.uid)"}
  - kubectl: delete pods --selector app=runner --wait=false
    say: The pods are deleted.
  - eventually: settled && !pods.exists(p, p.metadata.uid in earlier)
    say: Their successors are ready.
  - expect: "!together"
    say: Each successor has a node to itself.
solution:
  - kubectl: >-
      patch deployment runner --type json -p '[{"op":"replace","value":"kubernetes.io/hostname",
      "path":"/spec/template/spec/affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/0/topologyKey"}]'
    say: >-
      No node has the label `topology.kubernetes.io/hostname`, so the anti-affinity rule forbade nothing.
      The label that names a node is `kubernetes.io/hostname`.
