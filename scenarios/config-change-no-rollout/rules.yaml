detect:
  - name: stale-environment
    severity: error
    # Which of a Secret's keys has changed is hidden from rules, and a chart may make up its values at each rendering.
    note-when: item.kind == 'Secret' && (of_a_chart || (item.key != '' && !key_is_known_to_change))
    pitfall: old-value-stays
    mended-by: [checksum-annotation, rollout-restart]
    kinds: [Deployment, StatefulSet, DaemonSet]
    each: >-
      pod != oldObject.pod ? [] : (pod.spec.containers + pod.spec.initContainers).map(c,
      c.envFrom.filter(e, has(e.configMapRef)).map(e, {'kind': 'ConfigMap', 'ref': e.configMapRef})
      + c.envFrom.filter(e, has(e.secretRef)).map(e, {'kind': 'Secret', 'ref': e.secretRef})
      + c.env.filter(e, e.?valueFrom.?configMapKeyRef.hasValue())
      .map(e, {'kind': 'ConfigMap', 'ref': e.valueFrom.configMapKeyRef})
      + c.env.filter(e, e.?valueFrom.?secretKeyRef.hasValue())
      .map(e, {'kind': 'Secret', 'ref': e.valueFrom.secretKeyRef}))
      .flatten().map(it, {'kind': it.kind, 'name': it.ref.?name.orValue(''), 'key': it.ref.?key.orValue('')}).distinct()
    define:
      now: "item.kind == 'Secret' ? objects.Secret[item.name] : objects.ConfigMap[item.name]"
      before: "item.kind == 'Secret' ? oldObjects.Secret[item.name] : oldObjects.ConfigMap[item.name]"
      of_a_chart: >-
        source.from == 'helm' || [object, now].exists(o,
        o.metadata.labels.exists(k, v, k in ['chart', 'helm.sh/chart'] || v == 'Helm'))
      key_is_known_to_change: size(now.data) + size(now.stringData) == 1
      changes: >-
        item.kind == 'Secret' ? now.dataDigest != before.dataDigest
        : item.key == '' ? now.data != before.data
        : [now.data[?item.key]].unwrapOpt() != [before.data[?item.key]].unwrapOpt()
      # Reloader or Wave is asked to restart the pods.
      reloaded: >-
        [object, pod].exists(o, o.metadata.annotations.exists(k, v,
        (k.contains('reloader.stakater.com/') || k.startsWith('wave.pusher.com/')) && string(v) != 'false'))
    when: changes && !reloaded && object.spec.?replicas.orValue(1) > 0
    at: object.spec.template
    message: >-
      The ${{ item.kind }} `${{ item.name }}` changes, and the pod template of `${{ object.metadata.name }}` does not.
      Its running pods keep the old ${{ item.key == '' ? 'values' : 'value of `' + item.key + '`' }} in their
      environment, while any new pod gets what is there now.
    fix: >-
      Put a checksum of the ${{ item.kind }} in an annotation of the pod template, or run `kubectl rollout restart`
      afterwards.
