# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
    when: >-
      item.subPath != '' && objects.ConfigMap[settings].data[key] != oldObjects.ConfigMap[settings].data[key]
      && lasts && !isReloaded(object) && oldObject.pod == object.pod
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
    when: >-
      item.subPath != '' && (has(volume.configMap) || has(volume.secret)) && lasts && !is_fixed && !isReloaded(object)
      && !pod.metadata.annotations.exists(k, k.matches('(?i)checksum|hash'))
    message: >-
      `${{ item.mountPath }}` is mounted with `subPath`, so `${{ container.name }}` sees no change to the ${{ kind }}
      `${{ settings }}` until it is restarted.
    fix: Mount the volume as a directory, or put a checksum of the content in the pod's annotations.

near-misses:
  - title: a file of a ConfigMap
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: &spec
          containers: [{name: app, volumeMounts: [{name: v, mountPath: /etc/a, subPath: a}]}]
          volumes: [{name: v, configMap: {name: settings}}]
      - &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: old, b: old}}
    finds: [mount note app]
  - title: that key changes
    old: [*pod, *settings]
    objects: [*pod, &new {<<: *settings, data: {a: new, b: old}}]
    finds: [changed warning app, mount note app]
  - title: another key changes
    old: [*pod, *settings]
    objects: [*pod, {<<: *settings, data: {a: old, b: new}}]
    finds: [mount note app]
  - title: a checksum replaces the pods
    old: [*pod, *settings]
    objects: [{apiVersion: v1, kind: Pod, metadata: {name: app, annotations: {checksum/settings: b}}, spec: *spec}, *new]
    finds: []
  - title: a Secret
    objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, secret: {secretName: keys}}]}}]
    finds: [mount note app]
  - title: an immutable ConfigMap
    objects: [*pod, {<<: *settings, immutable: true}]
    finds: []
  - title: another kind of volume
    objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, emptyDir: {}}]}}]
    finds: []
  - title: Wave restarts the pods
    objects: [{<<: *pod, metadata: {name: app, annotations: {wave.pusher.com/update-on-config-change: "true"}}}]
    finds: []
  - title: Reloader is turned off
    objects: [{<<: *pod, metadata: {name: app, annotations: {reloader.stakater.com/auto: "false"}}}]
    finds: [mount note app]
