- title: a plain pod under restricted
  objects:
    - &restricted
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}
    - &pod {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: shop}, spec: {containers: [{name: a}]}}
  finds: [violation error app]
- title: 1.22 does not enforce
  k8s: "1.22"
  objects: [*restricted, *pod]
  finds: []
- title: the pod is in another namespace
  objects: [*restricted, {<<: *pod, metadata: {name: app, namespace: other}}]
  finds: []
- title: the namespace only warns
  objects: [{<<: *restricted, metadata: {name: shop, labels: {pod-security.kubernetes.io/warn: restricted}}}, *pod]
  finds: []
- title: a plain pod meets baseline
  objects:
    - &baseline {<<: *restricted, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}
    - *pod
  finds: []
- title: a host path is told once
  objects: [*baseline, {<<: *pod, spec: {containers: [{name: a}, {name: b}], volumes: [{name: v, hostPath: {}}]}}]
  finds: [violation error app]
- title: a capability beyond baseline
  objects: [*baseline, {<<: *pod, spec: {containers: [{name: a, securityContext: {capabilities: {add: [NET_ADMIN]}}}]}}]
  finds: [violation error app]
- title: a conforming pod
  objects:
    - *restricted
    - <<: *pod
      spec: &conforming
        securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
        containers: [{name: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
  finds: []
- title: its init container does not conform
  objects: [*restricted, {<<: *pod, spec: {<<: *conforming, initContainers: [{name: b}]}}]
  finds: [violation error app]
