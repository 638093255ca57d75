# yaml-language-server: $schema=../docs/scenario.schema.json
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
    stdin-file: ../manifests/non-root-cannot-write-volume/claim.yaml
    replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}

cases:
  - name: permission-denied
    title: The volume belongs to root
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/non-root-cannot-write-volume/non-root.yaml
      - *write
      - expect: "!can_write && write.stderr.contains('Permission denied')"
        say: No. The volume belongs to root.

  - name: fs-group
    title: fsGroup opens the volume to the pod
    role: fix
    steps:
      - kubectl: apply -f ../manifests/non-root-cannot-write-volume/fs-group.yaml
      - *write
      - expect: can_write
        say: It can, through its group.

  - name: init-container
    title: An init container changes the owner
    role: fix
    steps:
      - kubectl: apply -f ../manifests/non-root-cannot-write-volume/init-container.yaml
      - *write
      - expect: can_write
        say: It can, as the owner.

exercise:
  title: A new application never gets ready
  task: |
    `notes` worked in its trial, without a persistent disk. Now it has one, and its pod never gets ready. Make
    it ready. It must keep its data on the claim `data`, at `/data`, and its container must not run as root.
  hints:
    - Read the pod's log.
    - Compare `id` and `ls -ld /data` in the pod.
    - A new disk belongs to root. A field of the pod's `securityContext` has the kubelet give it to a group.
  watch:
    notes: deployment/notes
    pods: pods -l app=notes
  define:
    started: >-
      notes.status.observedGeneration == notes.metadata.generation
      && notes.status.updatedReplicas == notes.spec.replicas && size(pods) == notes.spec.replicas
      && pods.all(p, running(p) && !terminating(p))
    template: notes.spec.template.spec
  steps:
    - disk: {size: 1Gi}
      as: disk
    - kubectl: apply -f -
      stdin-file: ../manifests/non-root-cannot-write-volume/claim.yaml
      replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
    - kubectl: apply -f ../manifests/non-root-cannot-write-volume/exercise/notes.yaml
    - eventually: started
    - kubectl: logs deployment/notes
      until: result.stdout.contains('Permission denied')
    - expect: "!ready(pods[0])"
  within: 3m
  solved:
    - expect: notes != null && notes.spec.replicas > 0
      say: The Deployment `notes` asks for a pod.
    - expect: >-
        template.?volumes.orValue([]).exists(v, v.?persistentVolumeClaim.claimName.orValue('') == 'data'
        && template.containers[0].?volumeMounts.orValue([]).exists(m, m.name == v.name && m.mountPath == '/data'))
      say: The claim `data` is mounted at `/data`.
    - eventually: started
      say: The pod is up to date, and runs.
    - kubectl: exec ${{ pods[0].metadata.name }} -- sh -c 'id -u; mkdir -p /data/db && touch /data/db/lock'
      may-fail: true
      as: attempt
      say: The container is asked to do its work.
    - expect: attempt.code == 0
      say: The application can start.
    - expect: attempt.stdout.trim() != '0'
      say: It does not run as root.
    - eventually: rolledOut(notes)
      within: 1m
      say: The pod is ready.
  solution:
    - kubectl: patch deployment notes -p '{"spec":{"template":{"spec":{"securityContext":{"fsGroup":1000}}}}}'
      say: >-
        A new disk is writable only by root, and the container runs as user 1000. With `fsGroup`, the kubelet
        gives the volume to that group.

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
