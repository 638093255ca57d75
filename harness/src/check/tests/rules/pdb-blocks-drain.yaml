- title: one replica by default, and minAvailable 1
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: &pod {metadata: {labels: {app: web}}, spec: {containers: [{name: web}]}}}
    - &budget
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec: {minAvailable: 1, selector: &all {matchLabels: {app: web}}}
  finds: [no-room error web]
- title: no workload in the files
  objects: [*budget]
  finds: []
- title: two workloads add up
  objects: [*web, {<<: *web, metadata: {name: canary}}, *budget]
  finds: []
- title: a Job makes no room
  objects: [*web, {<<: *web, apiVersion: batch/v1, kind: Job}, *budget]
  finds: [no-room error web]
- title: 70% of three is three
  objects:
    - &three {<<: *web, spec: {replicas: 3, template: *pod}}
    - {<<: *budget, spec: {minAvailable: 70%, selector: *all}}
  finds: [no-room error web]
- title: 66% of three is two
  objects: [*three, {<<: *budget, spec: {minAvailable: 66%, selector: *all}}]
  finds: []
- title: maxUnavailable 0
  objects: [*three, {<<: *budget, spec: {maxUnavailable: 0, selector: *all}}]
  finds: [no-room error web]
- title: a percentage in maxUnavailable is rounded up too
  objects: [*web, {<<: *budget, spec: {maxUnavailable: 10%, selector: *all}}]
  finds: []
- title: no replicas
  objects: [{<<: *web, spec: {replicas: 0, template: *pod}}, *budget]
  finds: []
- title: a DaemonSet
  objects: [{<<: *web, kind: DaemonSet}, *budget]
  finds: []
- title: an autoscaler of another name keeps two
  objects:
    - *web
    - *budget
    - &scaler
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: scaler}
      spec: {minReplicas: 2, scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}}
  finds: []
- title: an autoscaler may go down to one
  objects: [*three, *budget, {<<: *scaler, metadata: {name: web}, spec: {scaleTargetRef: *target}}]
  finds: [no-room error web]
