- title: the default strategy
  objects:
    - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: &mounts
        template: {spec: &pod {containers: [], volumes: [{name: a, persistentVolumeClaim: {claimName: data}}]}}
  finds: [surge warning web]
- title: the claim is not in the files
  objects: [*web]
  finds: []
- title: ReadWriteMany
  objects: [{<<: *claim, spec: {accessModes: [ReadWriteOnce, ReadWriteMany]}}, *web]
  finds: []
- title: Recreate
  objects: [*claim, &recreates {<<: *web, spec: {<<: *mounts, strategy: {type: Recreate}}}]
  finds: []
- title: no surge
  objects: [*claim, {<<: *web, spec: {<<: *mounts, strategy: {rollingUpdate: {maxSurge: 0}}}}]
  finds: []
- title: the old pod may go first
  objects: [*claim, {<<: *web, spec: {<<: *mounts, strategy: {rollingUpdate: {maxUnavailable: 100%}}}}]
  finds: []
- title: held to one node
  objects: [*claim, &pinned {<<: *web, spec: {template: {spec: {<<: *pod, nodeName: a}}}}]
  finds: [surge note web]
- title: which is no help with ReadWriteOncePod
  objects: [{<<: *claim, spec: {accessModes: [ReadWriteOncePod]}}, *pinned]
  finds: [surge warning web]
- title: updateStrategy
  objects: [{<<: *web, spec: {<<: *mounts, updateStrategy: {type: Recreate}}}]
  finds: [update-strategy error web]
- title: a StatefulSet has that field
  objects: [*claim, {<<: *web, kind: StatefulSet, spec: {<<: *mounts, updateStrategy: {type: OnDelete}}}]
  finds: []
- title: a switch to Recreate
  old: [*web]
  objects: [*recreates]
  finds: [switch-to-recreate note web]
- title: Recreate as before
  old: [*recreates]
  objects: [*recreates]
  finds: []
- title: two replicas on one claim
  objects: [*claim, {<<: *web, spec: {<<: *mounts, replicas: 2}}]
  finds: [replicas warning web]
- title: two replicas on a claim for many nodes
  objects: [{<<: *claim, spec: {accessModes: [ReadWriteMany]}}, {<<: *web, spec: {<<: *mounts, replicas: 2}}]
  finds: []
