# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A disruption budget with an empty selector counts every pod and protects none
tags: [scheduling, upgrade]
level: advanced
highlight: [selector, minAvailable]
keywords: >-
  PDB without labels, empty matchLabels, matches all or no pods; evicted in spite of the budget; ignored by
  drain; more than one PodDisruptionBudget; braces blank catchall wildcard unprotected expectedpods
  disruptionsallowed minavailable maxunavailable violate namespacewide omitted respected honored bypassed
  anyway maintenance nopods migrated
about: |
  In `policy/v1`, `selector: {}` means every pod of the namespace. The budget's status agrees: it
  counts the pods and allows no disruption. Yet a drain evicts them all.

  In `policy/v1beta1`, the only version that 1.20 serves, an empty selector matched nothing. When
  1.21 changed its meaning, the controller that writes the status learned the new rule, but the
  eviction API kept the old one until 1.29 (and 1.28.3). So the same manifest does nothing before
  an upgrade, and blocks drains after it.

  Select the pods by a label, which means the same on every version.
sources: [https://github.com/kubernetes/kubernetes/issues/119731]
needs: {pod-security: baseline}
watch:
  pod: pod/web
  budget: poddisruptionbudget/web
define:
  evicted: pod == null || terminating(pod)
  refused: eviction.stderr.contains('TooManyRequests')

setup:
  - kubectl: apply -f ../../manifests/empty-pdb-selector/pod.yaml
  - eventually: ready(pod)
    within: 2m
    say: The namespace's only pod is ready.

x-served: &served
  policy/v1: "${{ version.minor < 21 ? 'policy/v1beta1' : 'policy/v1' }}"
x-evict: &evict
  kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/web/eviction -f -
  stdin:
    apiVersion: "${{ version.minor < 22 ? 'policy/v1beta1' : 'policy/v1' }}"
    kind: Eviction
    metadata: {name: web}
  may-fail: true
  as: eviction
  say: This is the request that kubectl drain sends for each pod.

cases:
  - name: evicted-all-the-same
    title: The only pod is evicted in spite of its budget
    role: pitfall
    versions: ">=1.21, <1.25.15"
    steps:
      - kubectl: apply -f ../../manifests/empty-pdb-selector/empty-selector.yaml
      - eventually: budget.status.currentHealthy == 1 && budget.status.disruptionsAllowed == 0
        say: The budget has counted the pod, and allows no disruption.
      - *evict
      - expect: evicted && !refused
        say: The pod is evicted.

  - name: empty-selector
    title: The eviction succeeds until 1.28, and is refused from 1.29
    role: pitfall
    define:
      # The change was carried back to late patches of some of these, so either answer is right.
      maybe_backported: version.minor in [26, 27, 28] || (version.minor == 25 && version.patch >= 15)
    steps:
      - kubectl: apply -f -
        stdin-file: ../../manifests/empty-pdb-selector/empty-selector.yaml
        replace: *served
        say: The budget wants one pod available, and the namespace has only one.
      - eventually: "budget.status.observedGeneration == 1 && budget.status.currentHealthy == (version.minor < 21 ? 0 : 1)"
        say: The budget has its status. From 1.21 it counts the pod.
      - expect: budget.status.disruptionsAllowed == 0
        say: It allows no disruption.
      - <<: *evict
        ask: We ask to evict the pod, as kubectl drain would. Does the budget stop us?
        say: The answer depends on the version.
      - record:
          pods counted: budget.status.expectedPods
          eviction: "refused ? 'TooManyRequests' : 'succeeds'"
      - expect: evicted != refused
        say: The pod's state agrees with the answer.
      - expect: evicted == (version.minor < 29) || maybe_backported
        say: Before 1.29 the pod is evicted in spite of its budget. From then on it is protected.

  - name: explicit-selector
    title: A selector with a label protects the pod on every version
    role: fix
    steps:
      - kubectl: apply -f -
        stdin-file: ../../manifests/empty-pdb-selector/explicit-selector.yaml
        replace: *served
      - eventually: budget.status.currentHealthy == 1
        say: A budget without a status refuses everything, so wait until it has counted the pod.
      - *evict
      - expect: refused && !evicted
        say: The eviction is refused, and the pod stays.
