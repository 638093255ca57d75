- title: three replicas are removed
  old:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 3, template: &bare {spec: {containers: []}}}
  objects: [&without {<<: *web, spec: {template: *bare}}]
  finds: [back-to-one warning web]
- title: one replica is removed for an autoscaler
  old: [&one {<<: *web, spec: {replicas: 1, template: *bare}}]
  objects:
    - *without
    - apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
  finds: [back-to-one warning web]
- {title: one replica is removed, old: [*one], objects: [*without], finds: []}
- {title: the count changes, old: [*web], objects: [*one], finds: []}
- {title: there never was one, old: [*without], objects: [*without], finds: []}
