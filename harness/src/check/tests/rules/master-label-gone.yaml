- title: the old label in a node selector
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: agent}
      spec: {containers: &one [{name: a}], nodeSelector: {node-role.kubernetes.io/master: ""}}
  finds: [selector warning agent]
- title: 1.23 still has it
  k8s: "1.23"
  objects: [*pod]
  finds: []
- title: the old label in a required affinity
  objects:
    - <<: *pod
      spec:
        containers: *one
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms: [&old {matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]}]
  finds: [selector warning agent]
- title: either label will do
  objects:
    - <<: *pod
      spec:
        containers: *one
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
                - *old
                - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
  finds: []
- title: a DaemonSet tolerates only the old taint
  objects:
    - apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: agent}
      spec: {template: {spec: &spec {containers: *one, tolerations: [&master {key: node-role.kubernetes.io/master}]}}}
  finds: [toleration warning agent]
- title: a pod that may run on a worker
  objects: [{<<: *pod, spec: *spec}]
  finds: [toleration note agent]
- title: it tolerates every taint
  objects: [{<<: *pod, spec: {containers: *one, tolerations: [*master, {operator: Exists}]}}]
  finds: []
