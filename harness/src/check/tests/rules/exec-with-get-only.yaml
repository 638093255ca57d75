- title: read everything
  objects:
    - &role
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: viewer}
      rules: [&read {apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]
  finds: [get-is-enough warning viewer]
- title: 1.29 asks for create
  k8s: "1.29"
  objects: [*role]
  finds: []
- title: a wildcard in another group
  objects: [{<<: *role, rules: [{<<: *read, apiGroups: [apps]}]}]
  finds: []
- title: without get
  objects: [{<<: *role, rules: [{<<: *read, verbs: [list, watch]}]}]
  finds: []
- title: another rule allows exec on purpose
  objects: [{<<: *role, rules: [*read, {apiGroups: [""], resources: [pods/exec], verbs: [create]}]}]
  finds: []
- title: the subresource by name
  objects: [{<<: *role, rules: [{<<: *read, resources: [pods/exec]}]}]
  finds: [get-is-enough note viewer]
