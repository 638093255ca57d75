# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: A node cannot be emptied for maintenance
task: |
  The cluster's operators report that `kubectl drain` never ends on any node with a pod of `web`, though both
  pods are healthy. Make it possible to evict a pod. Evictions must still never take all of them at once.

  Do not drain a node, since the cluster is shared. This tries it and changes nothing:

  ```sh
  kubectl drain NODE --pod-selector app=web --dry-run=server --timeout=10s
  ```
hints:
  - A drain does not delete pods, but asks to evict them. Read the answer that it gets.
  - Look at ALLOWED DISRUPTIONS in `kubectl get poddisruptionbudgets`, and at the number of replicas.
  - The budget wants as many pods as there are. Let it spare one, or give it one to spare.
versions: ">=1.22"
watch:
  budgets: poddisruptionbudgets
define:
  counted: >-
    rolledOut(web) && size(pods) == web.spec.replicas
    && budgets.all(b, b.status.observedGeneration == b.metadata.generation && (b.status.expectedPods == 0
    || b.status.expectedPods == size(pods) && b.status.currentHealthy == size(pods)))
steps:
  - kubectl: apply -f ../../manifests/pdb-blocks-drain/two-replicas.yaml
  - kubectl: create poddisruptionbudget web --selector app=web --min-available 2
  - eventually: counted && budget.status.currentHealthy == 2
  - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
    stdin: &dry-eviction
      apiVersion: policy/v1
      kind: Eviction
      metadata: {name: "${{ pods[0].metadata.name }}"}
      deleteOptions: {dryRun: [All]}
    fails: disruption budget
within: 90s
solved:
  - expect: web != null && web.spec.replicas >= 2
    say: The Deployment `web` asks for two pods or more.
  - expect: size(budgets) > 0
    say: Evictions still have a limit.
  - eventually: counted
    say: Every replica is ready.
  - expect: budgets.exists(b, b.status.expectedPods == size(pods) && b.status.desiredHealthy > 0)
    say: Evictions cannot take all pods at once.
  - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
    stdin: *dry-eviction
    may-fail: true
    as: attempt
    say: An eviction is requested, as a dry run.
  - expect: attempt.code == 0
    say: A pod may be evicted.
solution:
  - kubectl: patch poddisruptionbudget web --type merge -p '{"spec":{"minAvailable":null,"maxUnavailable":1}}'
    say: >-
      The disruption budget wanted two pods of two, so it allowed no eviction. `maxUnavailable: 1` lets one
      go at a time, whatever the number of replicas.
