# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A disruption budget blocks the eviction of a pod that is already broken
tags: [scheduling]
level: advanced
highlight: [minAvailable, unhealthyPodEvictionPolicy, readinessProbe]
symptoms:
  - Cannot evict pod as it would violate the pod's disruption budget
keywords: >-
  drain or node replacement stalls on crashing, CrashLoopBackOff, unhealthy, not ready replicas that are down
  anyway; poddisruptionbudget crashloop notready failing readiness currenthealthy desiredhealthy
  insufficientpods disruptionsallowed ifhealthybudget cordon upgrade karpenter autoscaler stuck retry dead
  podevictionfailure
about: |
  A drain hangs on a pod that has not been ready for days. Evicting it would cost nothing, but the
  answer is always that this would violate its disruption budget.

  By default a running pod that is not ready may be evicted only while its budget is met, so that
  it gets the chance to recover. When the whole application is broken the budget is never met, and
  one team's bad release stops the maintenance of every node that it runs on.

  From 1.27, set `unhealthyPodEvictionPolicy: AlwaysAllow` in the budget. An older cluster refuses
  that field or drops it. On any version you can delete the pod: budgets apply only to evictions.
sources: [https://github.com/kubernetes/kubernetes/issues/72320]
needs: {pod-security: baseline}
watch:
  pod: pod/broken
  budget: poddisruptionbudget/broken
define:
  removed: pod == null || terminating(pod)

x-served: &served
  policy/v1: "${{ version.minor < 21 ? 'policy/v1beta1' : 'policy/v1' }}"
x-default-budget: &default-budget
  kubectl: apply -f -
  stdin-file: ../../manifests/pdb-unready-pods/budget.yaml
  replace: *served
x-lenient-budget: &lenient-budget
  kubectl: apply -f -
  stdin-file: ../../manifests/pdb-unready-pods/always-allow.yaml
  replace: *served
x-broken-pod: &broken-pod
  steps:
    - kubectl: apply -f ../../manifests/pdb-unready-pods/pod.yaml
      say: The pod runs, but never passes its readiness probe.
    # A Pending pod can always be evicted, and a budget without a status refuses everything.
    - eventually: pod.status.phase == 'Running' && budget.status.expectedPods == 1
      within: 2m
      say: The pod is Running, and the budget has counted it.
    - expect: "!ready(pod) && budget.status.currentHealthy == 0"
      say: The budget wants one healthy pod, and has none.
x-evict: &evict
  kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/broken/eviction -f -
  stdin:
    apiVersion: "${{ version.minor < 22 ? 'policy/v1beta1' : 'policy/v1' }}"
    kind: Eviction
    metadata: {name: broken}
  say: This is the request that kubectl drain sends for each pod.
x-refused: &eviction-is-refused
  <<: *evict
  fails: TooManyRequests.*disruption budget
  say: The eviction, which kubectl drain would repeat for ever, is refused.

cases:
  - name: eviction-blocked
    title: The broken pod cannot be evicted
    role: pitfall
    steps:
      - *default-budget
      - *broken-pod
      - <<: *eviction-is-refused
        ask: The pod serves nobody. May it be evicted?
      - expect: "!removed"
        say: The broken pod stays.

  - name: server-support
    title: The API server keeps unhealthyPodEvictionPolicy from 1.27
    steps:
      - <<: *lenient-budget
        kubectl: create -f - --dry-run=server -o jsonpath={.spec.unhealthyPodEvictionPolicy}
        may-fail: true
        as: tried
      - record:
          unhealthyPodEvictionPolicy: "tried.code != 0 ? 'refused' : tried.stdout == '' ? 'dropped' : 'kept'"
      - expect: tried.code == 0 || tried.stderr.contains('unknown field')
        say: If it is refused, then as an unknown field.
      - expect: (tried.stdout == 'AlwaysAllow') == (version.minor >= 27)
        say: The field is kept from 1.27.

  - name: always-allow
    title: AlwaysAllow lets the broken pod go
    role: fix
    versions: ">=1.27"
    steps:
      - *lenient-budget
      - *broken-pod
      - *evict
      - expect: removed
        say: The broken pod is on its way out.

  - name: always-allow-too-early
    title: Before 1.27 the policy is dropped, and the pod stays
    role: caveat
    versions: "<1.27"
    steps:
      - <<: *lenient-budget
        kubectl: apply -f - --validate=false
      - expect: "!('unhealthyPodEvictionPolicy' in budget.spec)"
        say: The budget was stored without the policy.
      - *broken-pod
      - *eviction-is-refused
      - expect: "!removed"
        say: The broken pod stays.

  - name: delete-the-pod
    title: A deletion does not ask the budget
    role: fix
    steps:
      - *default-budget
      - *broken-pod
      - *eviction-is-refused
      - kubectl: delete pod broken --wait=false
        say: kubectl drain --disable-eviction does this, but to the healthy pods as well.
      - expect: removed
        say: The broken pod is on its way out.
