# What the API server notes: each write with the object as it came out, but for what no case's end has to undo.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
  - level: None
    verbs: [get, list, watch]
  - level: None
    nonResourceURLs: ["*"]
  - level: None
    resources:
      - group: ""
        resources:
          - events
          - serviceaccounts/token
          - pods/binding
          - pods/status
          - persistentvolumeclaims/status
          - persistentvolumes/status
          - namespaces/status
          - namespaces/finalize
          - resourcequotas/status
          - "*/exec"
          - "*/attach"
          - "*/portforward"
          - "*/proxy"
      - {group: apps, resources: ["*/status"]}
      - {group: batch, resources: ["*/status"]}
      - {group: autoscaling, resources: ["*/status"]}
      - {group: policy, resources: ["*/status"]}
      - {group: events.k8s.io}
      - {group: authentication.k8s.io}
      - {group: authorization.k8s.io}
  - level: None
    verbs: [update, patch]
    resources: [{group: coordination.k8s.io}]
  - level: None
    users: ["system:serviceaccount:kube-system:namespace-controller"]
  - level: None
    userGroups: ["system:nodes"]
    resources: [{group: "", resources: [pods]}]
  - level: None
    users:
      - system:serviceaccount:kube-system:daemon-set-controller
      - system:serviceaccount:kube-system:deployment-controller
      - system:serviceaccount:kube-system:endpoint-controller
      - system:serviceaccount:kube-system:endpointslice-controller
      - system:serviceaccount:kube-system:generic-garbage-collector
      - system:serviceaccount:kube-system:job-controller
      - system:serviceaccount:kube-system:replicaset-controller
      - system:serviceaccount:kube-system:statefulset-controller
    resources:
      - {group: "", resources: [pods, endpoints]}
      - {group: apps, resources: [replicasets, controllerrevisions]}
      - {group: discovery.k8s.io}
  - level: RequestResponse
