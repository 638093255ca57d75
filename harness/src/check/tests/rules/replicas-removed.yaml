- title: three replicas are removed
  old:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 3, template: &bare {spec: {containers: []}}}
  objects: [&without {<<: *web, spec: {template: *bare}}]
  finds: [back-to-one warning web]
- title: one replica is removed, and an autoscaler comes
  old: [&one {<<: *web, spec: {replicas: 1, template: *bare}}]
  objects:
    - *without
    - &scaler
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
  finds: []
- title: the autoscaler was there before
  old: [*one, *scaler]
  objects: [*without, *scaler]
  finds: [back-to-one warning web]
- {title: one replica is removed, old: [*one], objects: [*without], finds: []}
- {title: the count changes, old: [*web], objects: [*one], finds: []}
- {title: there never was one, old: [*without], objects: [*without], finds: []}
