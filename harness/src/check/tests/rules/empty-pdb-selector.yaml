- title: an empty selector
  objects: [&budget {apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: all}, spec: {selector: {}}}]
  finds: [covers-all warning all]
- title: empty labels, before 1.29
  k8s: "1.24"
  objects: [{<<: *budget, spec: {selector: {matchLabels: {}}}}]
  finds: [protects-none warning all]
- title: no selector is not an empty one
  objects: [{<<: *budget, spec: {minAvailable: 1}}]
  finds: []
- title: an expression
  objects: [{<<: *budget, spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}}}]
  finds: []
