# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A ConfigMap mounted with subPath never updates
tags: [config]
level: beginner
highlight: [volumeMounts]
keywords: >-
  mounted config file or secret is not refreshed, reloaded or synced inside the running pod; stale content;
  renewed certificate; volumemounts symlink inode inotify watcher hot propagate reflected edited modified
  outdated unchanged rotated tls cert expired nginx conf cat restart reloader
about: |
  Mounted ConfigMaps are said to follow their source, but this file keeps its old content for as
  long as the container runs.

  The kubelet updates a ConfigMap volume by writing a new folder and turning a symbolic link to it.
  A `subPath` mount is a bind mount of the file to which that link led when the container started,
  so it never sees the link turn.

  Mount the whole volume as a directory. Even then the change arrives only with the kubelet's next
  visit to the pod, which can take over a minute. Any change to the pod, such as a new annotation,
  brings that visit forward.
sources: [https://github.com/kubernetes/kubernetes/issues/50345]
needs: {pod-security: baseline}
watch:
  pod: pod/app
define:
  is_stale: read.stdout == 'blue'

x-read: &read-the-file
  kubectl: exec app -- cat /etc/app/colour
  as: read
x-update: &change-the-colour
  steps:
    - eventually: running(pod)
      within: 2m
      say: The pod runs.
    - kubectl: exec app -- cat /etc/app/colour
      as: before
    - expect: before.stdout == 'blue'
      say: Its file says blue.
    - kubectl: patch configmap settings -p '{"data":{"colour":"green"}}'
      as: change
    - kubectl: annotate pod app example.com/settings=green
      say: The annotation only spares us the wait for the kubelet's next visit.

cases:
  - name: never-updates
    title: The volume is updated, and the mounted file is not
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/subpath-configmap/settings.yaml -f ../manifests/subpath-configmap/subpath.yaml
      - *change-the-colour
      - kubectl: exec app -- cat /witness/colour
        until: result.stdout == 'green'
        within: 3m
        say: The pod also mounts the same volume as a directory, to show when the kubelet has updated it.
      - <<: *read-the-file
        ask: The volume now says green. What does the subPath mount say?
      - expect: is_stale
        say: The file still says blue.

  - name: mount-the-directory
    title: A directory mount follows the ConfigMap
    role: fix
    steps:
      - kubectl: apply -f ../manifests/subpath-configmap/settings.yaml -f ../manifests/subpath-configmap/directory.yaml
      - *change-the-colour
      - <<: *read-the-file
        until: result.stdout == 'green'
        within: 3m
        say: The kubelet updates the volume.
      - expect: "!is_stale && pod.status.containerStatuses[0].restartCount == 0"
        say: The file says green, without a restart.
      - measure: {updated after: read.ended - change.ended}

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
