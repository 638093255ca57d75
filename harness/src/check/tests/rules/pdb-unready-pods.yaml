- title: the default policy
  objects:
    - &pod {apiVersion: v1, kind: Pod, metadata: {name: web, labels: {app: web}}, spec: {containers: [{name: a}]}}
    - &budget
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: &spec {minAvailable: 1, selector: {matchLabels: {app: web}}}
  finds: [default-policy note web]
- title: 1.26 has no other policy
  k8s: "1.26"
  objects: [*pod, *budget]
  finds: []
- title: the policy was chosen
  objects: [*pod, {<<: *budget, spec: {<<: *spec, unhealthyPodEvictionPolicy: IfHealthyBudget}}]
  finds: []
- title: a budget that is always met
  objects: [*pod, {<<: *budget, spec: {<<: *spec, minAvailable: 0}}]
  finds: []
