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
