# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: stale-environment
    severity: error
    # Which of a Secret's keys has changed is hidden from rules, and a chart may make up its values at each rendering.
    note-when: item.kind == 'Secret' && (of_a_chart || (item.key != '' && !key_is_known_to_change))
    pitfall: old-value-stays
    mended-by: [checksum-annotation, rollout-restart]
    kinds: [Deployment, StatefulSet, DaemonSet]
    each: >-
      pod != oldObject.pod ? []
      : containers(pod).map(c, envSources(c)).flatten().map(s, merged(s, {'prefix': ''})).distinct()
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
    when: changes && !isReloaded(object) && object.spec.?replicas.orValue(1) > 0
    at: object.spec.template
    message: >-
      The ${{ item.kind }} `${{ item.name }}` changes, and the pod template of `${{ object.metadata.name }}` does not.
      Its running pods keep the old ${{ item.key == '' ? 'values' : 'value of `' + item.key + '`' }} in their
      environment, while any new pod gets what is there now.
    fix: >-
      Put a checksum of the ${{ item.kind }} in an annotation of the pod template, or run `kubectl rollout restart`
      afterwards.

near-misses:
  - title: envFrom
    old:
      - &blue {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: blue, size: s}}
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: {spec: &reads {containers: [{envFrom: [{configMapRef: {name: settings}}]}]}}}
    objects: [&green {<<: *blue, data: {colour: green, size: s}}, *web]
    finds: [stale-environment error web]
  - title: the template changes too
    old: [*blue, *web]
    objects: [*green, {<<: *web, spec: {template: {metadata: {annotations: {sum: b}}, spec: *reads}}}]
    finds: []
  - title: Reloader
    old: [*blue, *web]
    objects: [*green, {<<: *web, metadata: {name: web, annotations: {reloader.stakater.com/auto: "true"}}}]
    finds: []
  - title: the ConfigMap is not in the files
    old: [*web]
    objects: [*web]
    finds: []
  - title: another key changes
    old:
      - *blue
      - &by-key
        <<: *web
        spec: {template: {spec: {containers: [{env: [{valueFrom: {configMapKeyRef: {name: settings, key: size}}}]}]}}}
    objects: [*green, *by-key]
    finds: []
  - title: its key changes
    old: [*blue, *by-key]
    objects: [{<<: *blue, data: {size: m}}, *by-key]
    finds: [stale-environment error web]
  - title: a Secret's only key changes
    old:
      - &secret {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {word: one}}
      - &by-secret
        <<: *web
        spec: {template: {spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: login, key: word}}}]}]}}}
    objects: [{<<: *secret, stringData: {word: two}}, *by-secret]
    finds: [stale-environment error web]
  - title: one of several may have
    old: [*secret, *by-secret]
    objects: [{<<: *secret, stringData: {word: one, user: a}}, *by-secret]
    finds: [stale-environment note web]
  - title: a chart may have made it up
    old: [*secret, *by-secret]
    objects: [{<<: *secret, metadata: {name: login, labels: {heritage: Helm}}, stringData: {word: two}}, *by-secret]
    finds: [stale-environment note web]
  - title: the Secret stays
    old: [*secret, *by-secret]
    objects: [*secret, *by-secret]
    finds: []
