- title: a claim without a class
  k8s: "1.25"
  objects: [&claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {}}]
  finds: [no-class note data]
- title: 1.26 fills it in later
  k8s: "1.26"
  objects: [*claim]
  finds: []
- title: an empty class is a choice, and so is a volume
  k8s: "1.25"
  objects: [{<<: *claim, spec: {storageClassName: ""}}, {<<: *claim, metadata: {name: old}, spec: {volumeName: disk}}]
  finds: []
