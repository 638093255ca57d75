detect:
  - name: changed
    severity: warning
    pitfall: never-updates
    mended-by: mount-the-directory
    kinds: &lasting [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController]
    each: container.volumeMounts
    define:
      volume: &volume pod.spec.volumes.filter(v, v.name == item.name)[0]
      settings: volume.configMap.name
      key: >-
        has(volume.configMap.items) ? volume.configMap.items.filter(i, i.path == item.subPath)[0].key : item.subPath
      lasts: &lasts "!container.isInit || container.?restartPolicy.orValue('') == 'Always'"
      reloaded: &reloaded object.metadata.annotations.exists(k, k.contains('reloader.stakater.com/'))
    when: >-
      item.subPath != '' && objects.ConfigMap[settings].data[key] != oldObjects.ConfigMap[settings].data[key]
      && lasts && !reloaded && oldObject.pod == object.pod
    message: >-
      This change to `${{ key }}` in the ConfigMap `${{ settings }}` replaces no pod. Unless `${{ container.name }}` is
      restarted, its `${{ item.mountPath }}` keeps the old content, because it is mounted with `subPath`.
    fix: Restart the pods after the change. For later ones, mount the volume as a directory.

  - name: mount
    severity: note
    pitfall: never-updates
    mended-by: mount-the-directory
    kinds: *lasting
    each: container.volumeMounts
    define:
      volume: *volume
      kind: "has(volume.configMap) ? 'ConfigMap' : 'Secret'"
      settings: "has(volume.configMap) ? volume.configMap.name : volume.secret.secretName"
      is_fixed: >-
        (has(volume.configMap) ? objects.ConfigMap[?settings] : objects.Secret[?settings]).?immutable.orValue(false)
      lasts: *lasts
      reloaded: *reloaded
    when: >-
      item.subPath != '' && (has(volume.configMap) || has(volume.secret)) && lasts && !is_fixed && !reloaded
      && !pod.metadata.annotations.exists(k, k.matches('(?i)checksum|hash'))
    message: >-
      `${{ item.mountPath }}` is mounted with `subPath`, so `${{ container.name }}` sees no change to the ${{ kind }}
      `${{ settings }}` until it is restarted.
    fix: Mount the volume as a directory, or put a checksum of the content in the pod's annotations.
