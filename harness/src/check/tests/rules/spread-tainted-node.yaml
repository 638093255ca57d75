- title: a strict spread
  objects:
    - &web
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: web}
      spec:
        replicas: 4
        template:
          spec: &pod
            containers: [{name: a}]
            topologySpreadConstraints:
              - &spread {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule, labelSelector: {}}
  finds: [counts-tainted-nodes note web]
- title: one replica
  objects: [{<<: *web, spec: {template: {spec: *pod}}}]
  finds: []
- title: only a preference
  objects:
    - <<: *web
      spec:
        replicas: 4
        template: {spec: {<<: *pod, topologySpreadConstraints: [{<<: *spread, whenUnsatisfiable: ScheduleAnyway}]}}
  finds: []
- title: it tolerates every taint
  objects: [{<<: *web, spec: {replicas: 4, template: {spec: {<<: *pod, tolerations: [{operator: Exists}]}}}}]
  finds: []
