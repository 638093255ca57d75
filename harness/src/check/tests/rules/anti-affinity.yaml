- title: a key that no node has
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - {topologyKey: topology.kubernetes.io/hostname}
  finds: [wrong-key warning web]
- title: a node in the files has it
  objects:
    - *web
    - {apiVersion: v1, kind: Node, metadata: {name: a, labels: {topology.kubernetes.io/hostname: a}}}
  finds: []
- title: preferences, of which two have wrong keys
  objects:
    - <<: *web
      spec:
        replicas: 2
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                preferredDuringSchedulingIgnoredDuringExecution:
                  - podAffinityTerm: {topologyKey: kubernetes.io/zone}
                  - podAffinityTerm: {topologyKey: zone}
                  - podAffinityTerm: {topologyKey: topology.kubernetes.io/zone}
                  - podAffinityTerm: {topologyKey: failure-domain.beta.kubernetes.io/zone}
                  - podAffinityTerm: {topologyKey: topology.gke.io/zone}
                  - podAffinityTerm: {topologyKey: topology.kubernetes.io/rack}
  finds: [wrong-key warning web, wrong-key note web]
- title: spread constraints, of which one has a wrong key
  objects:
    - <<: *web
      spec:
        template:
          spec:
            containers: []
            topologySpreadConstraints: [{topologyKey: kubernetes.io/host}, {topologyKey: kubernetes.io/hostname}]
  finds: [wrong-spread-key warning web]
- title: a quarter of three replicas is none
  objects:
    - <<: *web
      spec:
        replicas: 3
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
  finds: [no-room-to-surge warning web]
- title: a quarter of four is one
  objects:
    - <<: *web
      spec:
        replicas: 4
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
  finds: []
- title: without surge an old pod goes first
  objects:
    - <<: *web
      spec:
        strategy: {rollingUpdate: {maxSurge: 0}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: web}}}
  finds: []
- title: one replica, chosen by an expression
  objects:
    - <<: *web
      spec:
        replicas: 1
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector: {matchExpressions: [{key: app, operator: In, values: [web]}]}
  finds: [no-room-to-surge note web]
- title: it keeps away from other pods
  objects:
    - <<: *web
      spec:
        replicas: 2
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector: {matchExpressions: [{key: app, operator: NotIn, values: [web]}]}
  finds: []
- title: each revision keeps apart by itself
  objects:
    - &revisions
      <<: *web
      spec:
        replicas: 2
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: []
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector: {matchLabels: {app: web}}
                    matchLabelKeys: [pod-template-hash]
  finds: []
- {title: which it cannot before 1.31, k8s: "1.30", objects: [*revisions], finds: [no-room-to-surge warning web]}
