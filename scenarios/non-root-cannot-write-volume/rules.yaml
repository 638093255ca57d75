# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-fs-group
    severity: warning
    pitfall: permission-denied
    mended-by: [fs-group, init-container]
    define:
      user: securityContext(pod, container).?runAsUser.orValue(0)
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
        pod.spec.initContainers.filter(c, securityContext(pod, c).?runAsUser.orValue(0) == 0)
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

near-misses:
  - title: a StatefulSet's own claim
    objects:
      - apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          volumeClaimTemplates: [{metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}]
          template:
            spec:
              containers:
                - &app {name: app, securityContext: {runAsUser: 999}, volumeMounts: [{name: data, mountPath: /data}]}
    finds: [no-fs-group warning db]
  - title: a claim in the files
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: &spec {containers: [*app], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}
      - &claim {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {accessModes: [ReadWriteOnce]}}
    finds: [no-fs-group warning app]
  - title: a claim that is not in the files
    objects: [*pod]
    finds: []
  - title: a shared folder
    objects: [*pod, {<<: *claim, spec: {accessModes: [ReadWriteMany]}}]
    finds: []
  - title: a group, an init container that is root, or no user
    objects:
      - *claim
      - {<<: *pod, metadata: {name: a}, spec: {<<: *spec, securityContext: {fsGroup: 0}}}
      - {<<: *pod, metadata: {name: b}, spec: {<<: *spec, initContainers: [&root {<<: *app, securityContext: {}}]}}
      - {<<: *pod, metadata: {name: c}, spec: {<<: *spec, containers: [*root]}}
    finds: []
