# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A container that is not root cannot write to its new volume
tags: [storage, security]
level: intermediate
highlight: [securityContext, initContainers, volumeMounts]
symptoms:
  - Permission denied
keywords: >-
  no rights to create its data folder on the PVC; cannot mkdir, open, chown or chmod; operation not permitted,
  not writable, AccessDeniedException; unprivileged user, uid, ownership; permissionerror errno eperm
  runasuser runasgroup gid nonroot rootless postgres initdb grafana jenkins prometheus elasticsearch mongodb
  bitnami volumepermissions touch lib unwritable ebs
about: |
  **What you see.** The image runs as an ordinary user, and stops at once because it cannot create a
  file or a directory in its data folder: `mkdir` fails with permission denied, or EACCES. Without the
  persistent volume it works.

  **Why.** A new disk gets a fresh file system, whose top folder is owned by root and writable by nobody
  else. The mount covers the image's folder, with whatever owner the Dockerfile gave it.

  **What to do.** Set `fsGroup` in the pod's `securityContext`. The kubelet then gives the volume to
  that group, and adds the group to the containers. Some kinds of volume, such as `hostPath` and NFS,
  ignore it; there an init container that runs as root can `chown` the folder.
sources:
  - https://github.com/kubernetes/kubernetes/issues/2630

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  can_write: write.code == 0

x-steps:
  - &write
    steps:
      - eventually: ready(pod)
      - kubectl: exec app -- sh -c 'id; ls -ld /data; mkdir /data/db'
        may-fail: true
        as: write
        ask: The container runs as user 1000. Can it write to its volume?

setup:
  - disk: {size: 1Gi}
    as: disk
  - kubectl: apply -f -
    stdin-file: ../../manifests/non-root-cannot-write-volume/claim.yaml
    replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}

cases:
  - name: permission-denied
    title: The volume belongs to root
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/non-root-cannot-write-volume/non-root.yaml
      - *write
      - expect: "!can_write && write.stderr.contains('Permission denied')"
        say: No. The volume belongs to root.

  - name: fs-group
    title: fsGroup opens the volume to the pod
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/non-root-cannot-write-volume/fs-group.yaml
      - *write
      - expect: can_write
        say: It can, through its group.

  - name: init-container
    title: An init container changes the owner
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/non-root-cannot-write-volume/init-container.yaml
      - *write
      - expect: can_write
        say: It can, as the owner.
