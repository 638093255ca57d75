# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: missing-resources
    severity: error
    pitfall: no-pod
    mended-by: [resources-everywhere, limit-range]
    kinds: Workload
    vars: {modest: {cpu: 100m, memory: 128Mi}}
    define:
      quotas: objects.ResourceQuota.transformList(name, q, quotaCovers(q, pod), q)
      ranges: >-
        objects.LimitRange.map(n, objects.LimitRange[n].spec.limits).flatten().filter(r, r.type == 'Container')
      # In a LimitRange, `max` stands in for `default`, and that or `min` for `defaultRequest`.
      requests: >-
        ['cpu', 'memory'].filter(r, !(r in container.resources.requests)
        && quotas.exists(q, r in q.spec.hard || 'requests.' + r in q.spec.hard)
        && !ranges.exists(range, ['defaultRequest', 'default', 'max', 'min'].exists(k, r in range[?k].orValue({}))))
      limits: >-
        ['cpu', 'memory'].filter(r, !(r in container.resources.limits)
        && quotas.exists(q, 'limits.' + r in q.spec.hard)
        && !ranges.exists(range, ['default', 'max'].exists(k, r in range[?k].orValue({}))))
      missing: requests.map(r, 'requests.' + r) + limits.map(r, 'limits.' + r)
      quota: quotas.filter(q, q.spec.hard.exists(k, k in missing || k in requests))[0]
    when: size(objects.ResourceQuota) > 0 && !has(pod.spec.resources) && size(missing) > 0
    at: container.resources
    message: >-
      The quota `${{ quota.metadata.name }}` refuses every pod of `${{ object.metadata.name }}`, because the container
      `${{ container.name }}` has no ${{ missing.map(m, '`' + m + '`').join(', ') }}, and no LimitRange in these files
      fills that in.
    fix: State them under the container's `resources`, or add a LimitRange with defaults.
    patch:
      container.resources: >-
        ${{ {'requests': requests, 'limits': limits}.transformMap(part, added,
        size(added) + size(container.resources[part]) > 0, merged(container.resources[part],
        merged(vars.modest, container.resources.requests).transformMap(r, amount, r in added, amount))) }}
    proof:
      with: quotas + objects.LimitRange.map(n, objects.LimitRange[n])
      keep: [resources]
      vars: {culprit: container.name}
      watch:
        pods: pods
        quotas: resourcequotas
        failures: events --field-selector reason=FailedCreate
      may-stay-empty: [pods, failures]
      define:
        # A bare pod is refused to kubectl, and any other to its controller.
        refusals: (failures.map(e, e.message) + [applied.stderr]).filter(m, m.contains('must specify'))
        # From 1.24 the refusal lists the containers.
        is_blamed: >-
          refusals.exists(m, !m.contains(' for: ') || m.matches('(for: |,)' + culprit + r'([,;\s]|$)'))
      setup:
        - kubectl: apply -f ${{ others }}
        - eventually: size(quotas) > 0 && quotas.all(q, has(q.status.used))
        - kubectl: apply -f ${{ manifest }}
          may-fail: true
          as: applied
        - kubectl: create job trial --from=${{ target }}
          may-fail: true
        - eventually: size(pods) > 0 || size(refusals) > 0
      pitfall:
        - expect: is_blamed && size(pods) == 0
          say: The quota refuses the pod because of this container, and there is none.
      fix:
        - expect: "!is_blamed"
          say: The quota no longer objects to this container.

near-misses:
  - title: a CronJob's container has requests, and the quota counts limits
    objects:
      - &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 1Gi}}}
      - apiVersion: batch/v1
        kind: CronJob
        metadata: {name: report}
        spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: a, resources: {requests: {memory: 1Mi}}}]}}}}}
    finds: [missing-resources error report]
  - title: a limit stands in for a request
    objects:
      - &cpu {<<: *quota, spec: {hard: {cpu: 1}}}
      - {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: a, resources: {limits: {cpu: 1}}}]}}
    finds: []
  - title: cpu means requests.cpu
    objects: [*cpu, &bare {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: a}]}}]
    finds: [missing-resources error app]
  - title: a quota on something else
    objects: [{<<: *quota, spec: {hard: {pods: 10, requests.storage: 1Gi}}}, *bare]
    finds: []
  - title: a quota in another namespace
    objects: [{<<: *quota, metadata: {name: compute, namespace: other}}, *bare]
    finds: []
  - title: the pod is outside the quota's scope
    objects: [{<<: *quota, spec: {hard: {cpu: 1}, scopes: [Terminating]}}, *bare]
    finds: []
  - title: a quota for another priority class
    objects:
      - <<: *quota
        spec: {hard: {cpu: 1}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}}
      - *bare
    finds: []
  - title: a LimitRange's max is its default
    objects:
      - *quota
      - *bare
      - &range
        apiVersion: v1
        kind: LimitRange
        metadata: {name: defaults}
        spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
    finds: []
  - title: a default request is no limit
    objects: [*quota, *bare, {<<: *range, spec: {limits: [{type: Container, defaultRequest: {memory: 1Mi}}]}}]
    finds: [missing-resources error app]
  - title: resources for the whole pod
    objects: [*quota, {<<: *bare, spec: {resources: {limits: {memory: 1Mi}}, containers: [{name: a}]}}]
    finds: []
