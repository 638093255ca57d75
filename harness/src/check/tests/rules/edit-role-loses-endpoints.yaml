- title: Endpoints of an outside database
  objects: [&endpoints {apiVersion: v1, kind: Endpoints, metadata: {name: database}}]
  finds: [endpoints note database]
- title: on 1.21 an editor may write them
  k8s: "1.21"
  objects: [*endpoints]
  finds: []
- title: a role grants it
  objects:
    - *endpoints
    - apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: writer}
      rules: [{apiGroups: [""], resources: [endpoints], verbs: ["*"]}]
  finds: []
