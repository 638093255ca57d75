detect:
  - name: missing-resources
    severity: error
    pitfall: no-pod
    mended-by: [resources-everywhere, limit-range]
    kinds: Workload
    define:
      # A quota with scopes counts only the pods that are in all of them.
      scopes: >-
        [has(pod.spec.activeDeadlineSeconds) ? 'Terminating' : 'NotTerminating']
        + ((pod.spec.containers + pod.spec.initContainers).exists(c,
        'cpu' in c.resources.requests || 'memory' in c.resources.requests) ? ['NotBestEffort'] : [])
      quotas: >-
        objects.ResourceQuota.map(n, objects.ResourceQuota[n])
        .filter(q, sets.contains(scopes, q.spec.?scopes.orValue([]))
        && q.spec.?scopeSelector.matchExpressions.orValue([]).all(e, e.scopeName in scopes
        || (e.scopeName == 'PriorityClass' && e.operator == 'In'
        && pod.spec.?priorityClassName.orValue('') in e.values)))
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
      modest: "{'cpu': '100m', 'memory': '128Mi'}"
      mended: >-
        {'requests': requests, 'limits': limits}.transformMap(part, added,
        size(added) + size(container.resources[part]) > 0,
        (container.resources[part].map(r, r) + added).transformMapEntry(i, r,
        {r: container.resources[part][?r].orValue(container.resources.requests[?r].orValue(modest[?r].orValue('')))}))
    when: size(objects.ResourceQuota) > 0 && !has(pod.spec.resources) && size(missing) > 0
    at: container.resources
    message: >-
      The quota `${{ quota.metadata.name }}` refuses every pod of `${{ object.metadata.name }}`, because the container
      `${{ container.name }}` has no ${{ missing.map(m, '`' + m + '`').join(', ') }}, and no LimitRange in these files
      fills that in.
    fix: State them under the container's `resources`, or add a LimitRange with defaults.
    patch:
      container.resources: ${{ mended }}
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
