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
