# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-class
    severity: note
    versions: "<1.26"
    pitfall: stays-without-a-class
    mended-by: create-it-again
    kinds: PersistentVolumeClaim
    when: >-
      !has(object.spec.storageClassName) && !has(object.spec.volumeName)
      && !('volume.beta.kubernetes.io/storage-class' in object.metadata.annotations)
    at: object.spec
    message: >-
      The claim `${{ object.metadata.name }}` names no class. If it is created before the cluster has a default one,
      it stays Pending even after that has come.
    fix: Set `storageClassName`, or install the storage driver first.

near-misses:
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
