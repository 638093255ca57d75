detect:
  - name: covers-itself
    severity: warning
    # The files do not show all of the namespace's labels, or a condition may exempt the pods.
    note-when: size(unknown) > 0 || size(item.?matchConditions.orValue([])) > 0
    pitfall: blocks-itself
    mended-by: [exempt-itself, fail-open]
    kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
    each: object.webhooks
    define:
      home: item.clientConfig.service.namespace
      service: >-
        everywhere.Service[item.clientConfig.service.name].filter(s, s.metadata.?namespace.orValue(home) == home)[0]
      servers: >-
        everywhere.Workload.map(n, everywhere.Workload[n]).flatten().filter(w, !(w.kind in ['Job', 'CronJob'])
        && w.metadata.?namespace.orValue(home) == home
        && service.spec.selector.all(k, w.pod.metadata.labels[?k].orValue(null) == service.spec.selector[k]))
      space: objects.Namespace[?home].metadata.labels.orValue({})
      # Both selectors as one list of requirements, each with the value that it meets.
      requirements: >-
        ['namespaceSelector', 'objectSelector'].map(field,
        (item[field].?matchExpressions.orValue([]) + item[field].?matchLabels.orValue({})
        .transformList(k, v, {'key': k, 'operator': 'In', 'values': [v]})).map(e, {
        'field': field, 'operator': e.operator, 'values': e.?values.orValue([]),
        'is_known': field == 'objectSelector' || e.key == 'kubernetes.io/metadata.name' || home in objects.Namespace,
        'value': field == 'objectSelector' ? servers[0].pod.metadata.labels[?e.key].orValue(null)
        : e.key == 'kubernetes.io/metadata.name' ? home : space[?e.key].orValue(null)})).flatten()
      unknown: requirements.filter(r, !r.is_known)
      is_covered: >-
        requirements.all(r, !r.is_known || (r.operator in ['In', 'NotIn']
        ? (r.value in r.values) == (r.operator == 'In') : (r.value != null) == (r.operator == 'Exists')))
      # In v1beta1 the default was Ignore.
      fails: >-
        item.failurePolicy == 'Fail'
        && (!object.apiVersion.endsWith('beta1') || has(written.webhooks[index].failurePolicy))
    when: >-
      item.rules.exists(r, sets.intersects(r.?resources.orValue([]), ['pods', '*', '*/*'])
      && sets.intersects(r.?apiGroups.orValue([]), ['', '*']) && r.?scope.orValue('*') != 'Cluster'
      && sets.intersects(r.?operations.orValue([]), ['CREATE', '*']))
      && fails && size(service.spec.selector) > 0 && size(servers) > 0 && is_covered
    message: >-
      The webhook `${{ item.name }}` must approve the pods of its own server, `${{ servers[0].metadata.name }}`${{
      size(unknown) > 0 ? ', if the labels of `' + home + '` match its `namespaceSelector`' : '' }}. If those are all
      down at once, none can be created again, nor any other pod that it covers.
    fix: >-
      Keep `${{ home }}` for the webhook's own pods and exempt it in `namespaceSelector`, or set `failurePolicy: Ignore`.
    patch:
      object.webhooks[${{ index }}].namespaceSelector.matchExpressions: >-
        ${{ item.namespaceSelector.?matchExpressions.orValue([])
        + [{'key': 'kubernetes.io/metadata.name', 'operator': 'NotIn', 'values': [home]}] }}
