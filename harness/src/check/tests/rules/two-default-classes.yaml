- title: one default
  objects:
    - &class
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
  finds: [second-default note fast]
- title: two, of which one has the beta mark
  objects:
    - *class
    - {<<: *class, metadata: {name: slow, annotations: {storageclass.beta.kubernetes.io/is-default-class: "true"}}}
  finds: [second-default warning fast, second-default warning slow]
- title: the mark says false
  objects: [{<<: *class, metadata: {name: slow, annotations: {storageclass.kubernetes.io/is-default-class: "false"}}}]
  finds: []
