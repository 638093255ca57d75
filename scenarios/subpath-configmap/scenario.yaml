# yaml-language-server: $schema=../../docs/scenario.schema.json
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
      - kubectl: apply -f ../../manifests/subpath-configmap/settings.yaml -f ../../manifests/subpath-configmap/subpath.yaml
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
      - kubectl: apply -f ../../manifests/subpath-configmap/settings.yaml -f ../../manifests/subpath-configmap/directory.yaml
      - *change-the-colour
      - <<: *read-the-file
        until: result.stdout == 'green'
        within: 3m
        say: The kubelet updates the volume.
      - expect: "!is_stale && pod.status.containerStatuses[0].restartCount == 0"
        say: The file says green, without a restart.
      - measure: {updated after: read.ended - change.ended}
