detect:
  - name: no-fs-group
    severity: warning
    pitfall: permission-denied
    mended-by: [fs-group, init-container]
    define:
      user: container.securityContext.?runAsUser.orValue(pod.spec.securityContext.?runAsUser.orValue(0))
      # A volume that many nodes write is a shared folder, which has an owner of its own and ignores fsGroup.
      disks: >-
        object.spec.?volumeClaimTemplates.orValue([])
        .filter(t, !('ReadWriteMany' in t.spec.?accessModes.orValue([]))).map(t, t.metadata.name)
        + pod.spec.volumes.filter(v, has(v.ephemeral) || has(v.persistentVolumeClaim)
        && !v.persistentVolumeClaim.?readOnly.orValue(false)
        && objects.PersistentVolumeClaim[?v.persistentVolumeClaim.claimName].optMap(claim,
        !claim.spec.accessModes.exists(mode, mode.endsWith('Many')) && !has(claim.spec.dataSource)).orValue(false))
        .map(v, v.name)
      # An init container that may be root can change the owner.
      prepared: >-
        pod.spec.initContainers
        .filter(c, c.securityContext.?runAsUser.orValue(pod.spec.securityContext.?runAsUser.orValue(0)) == 0)
        .map(c, c.volumeMounts.map(m, m.name)).flatten()
      mounts: container.volumeMounts.filter(m, !m.readOnly && m.name in disks && !(m.name in prepared))
    when: "!has(pod.spec.securityContext.fsGroup) && !container.isInit && user > 0 && size(mounts) > 0"
    at: container.volumeMounts[${{ container.volumeMounts.indexOf(mounts[0]) }}]
    message: >-
      `${{ container.name }}` runs as user ${{ user }}, and the pod has no `fsGroup`. If the volume
      `${{ mounts[0].name }}` is a new disk, it belongs to root, and a write to `${{ mounts[0].mountPath }}` is denied.
    fix: "Set `fsGroup: ${{ user }}` in the pod's `securityContext`."
    patch:
      pod.spec.securityContext.fsGroup: ${{ user }}
