- title: a label's value changes
  old:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {selector: {matchLabels: {app: a}}, template: &bare {spec: {containers: []}}}
  objects: [&other {<<: *web, spec: {selector: {matchLabels: {app: b}}, template: *bare}}]
  finds: [changed error web]
- title: a DaemonSet gets an expression
  old: [{<<: *web, kind: DaemonSet}]
  objects:
    - <<: *web
      kind: DaemonSet
      spec: {selector: {matchLabels: {app: a}, matchExpressions: [{key: b, operator: Exists}]}, template: *bare}
  finds: [changed error web]
- title: an empty list is no change
  old: [*web]
  objects: [{<<: *web, spec: {selector: {matchLabels: {app: a}, matchExpressions: []}, template: *bare}}]
  finds: []
- title: a new name
  old: [*web]
  objects: [{<<: *other, metadata: {name: new}}]
  finds: []
- title: Flux creates it again
  old: [*web]
  objects: [{<<: *other, metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}}]
  finds: []
