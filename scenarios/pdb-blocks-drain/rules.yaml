detect:
  - name: no-room
    severity: error
    pitfall: eviction-refused
    mended-by: [max-unavailable, one-more-replica]
    kinds: PodDisruptionBudget
    define:
      # What only runs for a while does not make room.
      lasting: >-
        selected.filter(w, !(w.kind in ['Job', 'CronJob', 'PodTemplate']) && w.pod.spec.restartPolicy == 'Always')
      # For each of those, the least that its autoscalers allow. An autoscaler mostly has its workload's name.
      minimums: >-
        lasting.map(w, cel.bind(all, objects.HorizontalPodAutoscaler,
        (all[?w.metadata.name].spec.scaleTargetRef.name.orValue('') == w.metadata.name ? [w.metadata.name]
        : all.filter(n, all[n].spec.?scaleTargetRef.name.orValue('') == w.metadata.name))
        .map(n, all[n].spec.minReplicas))
        + cel.bind(all, objects[?'ScaledObject.keda.sh'].orValue({}),
        all.filter(n, all[n].spec.?scaleTargetRef.name.orValue('') == w.metadata.name)
        .map(n, math.greatest(1, all[n].spec.?minReplicaCount.orValue(1)))))
      is_scaled: minimums.exists(m, size(m) > 0)
      replicas: >-
        lasting.transformList(i, w, size(minimums[i]) > 0 ? minimums[i][0] : w.spec.?replicas.orValue(1)).sum()
      field: "has(object.spec.maxUnavailable) ? 'maxUnavailable' : 'minAvailable'"
      amount: object.spec[field]
      never: "field == 'maxUnavailable' ? string(amount) in ['0', '0%'] : string(amount) == '100%'"
      # A percentage is rounded up.
      wants_all: >-
        field == 'minAvailable' && replicas <=
        (type(amount) == int ? amount : (int(amount.replace('%', '')) * replicas + 99) / 100)
      # A drain leaves a DaemonSet's pods alone, and the files do not say how many there are.
      is_counted: size(lasting) > 0 && size(selected) < 50 && !lasting.exists(w, w.kind == 'DaemonSet')
    when: is_counted && (never || wants_all) && replicas > 0
    at: object.spec.${{ field }}
    message: >-
      With `${{ field }}: ${{ amount }}` and ${{ replicas }} ${{ replicas == 1 ? 'replica' : 'replicas' }} of
      `${{ lasting[0].metadata.name }}`, the budget `${{ object.metadata.name }}` allows no eviction. Every drain of
      a node with such a pod hangs${{ is_scaled && !never ? ' while the autoscaler is at its minimum' : '' }}.
    fix: >-
      Set `maxUnavailable: 1`${{ field == 'minAvailable' ? ' in place of `minAvailable`' : '' }}${{
      never ? '' : ', or run more replicas' }}.${{ replicas == 1 ? ' With one replica, a drain means downtime.' : '' }}
    patch:
      object.spec.minAvailable: null
      object.spec.maxUnavailable: 1
    proof:
      with: lasting
      vars: {count: "lasting.map(w, w.spec.?replicas.orValue(1)).sum()"}
      watch:
        pods: pods
        budget: poddisruptionbudget/${{ name }}
      setup:
        - kubectl: apply -f ${{ others }} -f ${{ manifest }}
        - eventually: size(pods) == count && budget.status.currentHealthy == count
        - kubectl: create --raw /api/v1/namespaces/${{ ns }}/pods/${{ pods[0].metadata.name }}/eviction -f -
          stdin:
            apiVersion: "${{ version.minor < 22 ? 'policy/v1beta1' : 'policy/v1' }}"
            kind: Eviction
            metadata: {name: "${{ pods[0].metadata.name }}"}
          may-fail: true
          as: eviction
      pitfall:
        - expect: eviction.stderr.contains('disruption budget') && budget.status.disruptionsAllowed == 0
          say: Every replica is healthy, and the eviction that a drain would ask for is refused.
      fix:
        - expect: eviction.code == 0
          say: The eviction is granted.
