- title: the account is in another namespace
  objects:
    - &secret
      apiVersion: v1
      kind: Secret
      metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}
      type: kubernetes.io/service-account-token
    - {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, namespace: other}}
  finds: [no-account warning token]
- title: the account is there
  objects: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}, *secret]
  finds: []
- title: every namespace has the account default
  objects: [{<<: *secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: default}}}]
  finds: []
- title: a Secret of another type
  objects: [{<<: *secret, type: Opaque}]
  finds: []
