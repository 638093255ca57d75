- title: a definition alone
  objects:
    - &definition
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: queues.example.com}
      spec: {group: example.com, names: {kind: Queue}}
  finds: []
- title: with an object in some namespace
  objects: [*definition, &queue {apiVersion: example.com/v1, kind: Queue, metadata: {name: mail, namespace: shop}}]
  finds: [one-apply note queues.example.com]
- title: with one of another group
  objects: [*definition, {<<: *queue, apiVersion: example.org/v1}]
  finds: []
