# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: covers-itself
    severity: warning
    # The files do not show all of the namespace's labels, or a condition may exempt the pods.
    note-when: size(unknown + item.?matchConditions.orValue([])) > 0
    pitfall: blocks-itself
    mended-by: [exempt-itself, fail-open]
    kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
    vars: {name: kubernetes.io/metadata.name, passing: [Job, CronJob]}
    each: object.webhooks
    define:
      home: item.clientConfig.service.namespace
      service: >-
        everywhere.Service[item.clientConfig.service.name].filter(s, s.metadata.?namespace.orValue(home) == home)[0]
      servers: >-
        service.spec.selector.transformList(k, v, labelled[k + '=' + string(v)]).sortBy(all, size(all))[0]
        .filter(w, !(w.kind in vars.passing)
        && w.metadata.?namespace.orValue(home) == home && selects(service.spec.selector, w.pod.metadata.labels))
      space: >-
        merged(objects.Namespace[?home].metadata.labels.orValue({}), {vars.name: home})
      unknown: >-
        home in objects.Namespace ? [] : selectorKeys(item.namespaceSelector).filter(k, k != vars.name)
      is_covered: >-
        selects(item.objectSelector, servers[0].pod.metadata.labels)
        && sets.contains(unknown, unmet(item.namespaceSelector, space))
      # In v1beta1 the default was Ignore.
      fails: >-
        item.failurePolicy == 'Fail'
        && (!object.apiVersion.endsWith('beta1') || has(written.webhooks[index].failurePolicy))
    when: >-
      item.rules.exists(r, ruleCovers(r, 'create', '', 'pods') && r.?scope.orValue('*') != 'Cluster')
      && fails && is_covered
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

near-misses:
  - title: it covers every pod, and fails by default
    objects:
      - &server
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: policy, namespace: guard}
        spec: {template: {metadata: {labels: {app: policy}}, spec: {containers: [{name: a}]}}}
      - &service {<<: *server, apiVersion: v1, kind: Service, spec: {selector: {app: policy}}}
      - &hooks
        apiVersion: admissionregistration.k8s.io/v1
        kind: MutatingWebhookConfiguration
        metadata: {name: hooks}
        webhooks:
          - &hook
            name: pods.example.com
            clientConfig: {service: {name: policy, namespace: guard}}
            rules: [&rule {apiGroups: [""], resources: [pods], operations: ["*"]}]
    finds: [covers-itself warning hooks]
  - title: its server is not in the files
    objects: [*service, *hooks]
    finds: []
  - title: v1beta1 ignores failures by default
    k8s: "1.21"
    objects: [*server, *service, {<<: *hooks, apiVersion: admissionregistration.k8s.io/v1beta1}]
    finds: []
  - title: it is not asked about new pods
    objects: [*server, *service, {<<: *hooks, webhooks: [{<<: *hook, rules: [{<<: *rule, operations: [DELETE]}]}]}]
    finds: []
  - title: its namespace is exempt by name
    objects:
      - *server
      - *service
      - <<: *hooks
        webhooks:
          - <<: *hook
            namespaceSelector: {matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [guard]}]}
    finds: []
  - title: pods opt in
    objects: [*server, *service, {<<: *hooks, webhooks: [{<<: *hook, objectSelector: {matchLabels: {inject: "yes"}}}]}]
    finds: []
  - title: namespaces opt in, and its own is not in the files
    objects:
      - *server
      - *service
      - &opt-in {<<: *hooks, webhooks: [{<<: *hook, namespaceSelector: {matchLabels: {inject: "yes"}}}]}
    finds: [covers-itself note hooks]
  - title: its own has not opted in
    objects: [*server, *service, *opt-in, {apiVersion: v1, kind: Namespace, metadata: {name: guard}}]
    finds: []
