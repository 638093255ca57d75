- title: replicas beside an autoscaler
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {replicas: 1, template: &bare {spec: {containers: []}}}
    - &scaler
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
  finds: [autoscaled warning web]
- title: KEDA
  objects:
    - *web
    - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: k}, spec: {scaleTargetRef: {name: web}}}
  finds: [autoscaled warning web]
- title: no replicas
  objects: [{<<: *web, spec: {replicas: null, template: *bare}}, *scaler]
  finds: []
- title: no autoscaler
  objects: [*web]
  finds: []
- title: an autoscaler without a range
  objects: [*web, {<<: *scaler, spec: {scaleTargetRef: *target, maxReplicas: 1}}]
  finds: []
- title: one in another namespace
  objects: [{<<: *web, metadata: {name: web, namespace: a}}, {<<: *scaler, metadata: {name: web, namespace: b}}]
  finds: []
