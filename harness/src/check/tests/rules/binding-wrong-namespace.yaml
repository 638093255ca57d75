- title: the account is in another namespace
  objects:
    - &account {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: shop}}
    - &binding
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: read}
      subjects: [&subject {kind: ServiceAccount, name: reader, namespace: default}]
  finds: [subject warning read]
- title: the account is not in the files
  objects: [*binding]
  finds: []
- title: there is one in each namespace
  objects: [*account, {<<: *account, metadata: {name: reader, namespace: default}}, *binding]
  finds: []
- title: another subject names it
  objects: [*account, {<<: *binding, subjects: [*subject, {<<: *subject, namespace: shop}]}]
  finds: []
- title: the account goes wherever it is applied
  objects: [{<<: *account, metadata: {name: reader}}, *binding]
  finds: [subject note read]
- title: a RoleBinding's subject needs no namespace
  objects: [*account, {<<: *binding, kind: RoleBinding, subjects: [{kind: ServiceAccount, name: reader}]}]
  finds: []
