detect:
  - name: violation
    severity: error
    versions: ">=1.23"
    pitfall: no-pod
    mended-by: conforming
    kinds: Workload
    define:
      level: namespaceObject.metadata.labels['pod-security.kubernetes.io/enforce']
      pinned: namespaceObject.metadata.labels[?'pod-security.kubernetes.io/enforce-version'].orValue('latest')
      minor: "pinned.startsWith('v1.') ? math.least(int(pinned.substring(3)), version.minor) : version.minor"
      own: container.securityContext
      shared: pod.spec.securityContext
      is_restricted: level == 'restricted'
      is_strict: is_restricted && pod.spec.?os.name.orValue('linux') != 'windows'
      # In a user namespace of its own, newer versions let a pod be root.
      is_mapped: "!pod.spec.?hostUsers.orValue(true)"
      seccomp: own.?seccompProfile.type.orValue(shared.?seccompProfile.type.orValue(''))
      capabilities: >-
        is_strict && minor >= 22 ? ['NET_BIND_SERVICE']
        : ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD', 'NET_BIND_SERVICE', 'SETFCAP',
        'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']
      added: own.?capabilities.add.orValue([]).filter(c, !(c in capabilities))
      volume_types: >-
        pod.spec.volumes.map(v, v.filter(k, k != 'name')).flatten().distinct()
        .filter(k, k == 'hostPath' || (is_restricted
        && !(k in ['configMap', 'csi', 'downwardAPI', 'emptyDir', 'ephemeral', 'image', 'persistentVolumeClaim',
        'projected', 'secret'])))
      # What is wrong with the whole pod is told once, with its first container.
      to_remove: >-
        (container.name != pod.spec.containers[0].name ? []
        : ['hostNetwork', 'hostPID', 'hostIPC'].filter(k, pod.spec[?k].orValue(false)).map(k, '`' + k + '`')
        + volume_types.map(k, 'the `' + k + '` volume'))
        + (own.?privileged.orValue(false) ? ['`privileged`'] : [])
        + (container.ports.exists(p, p.?hostPort.orValue(0) != 0) ? ['`hostPort`'] : [])
        + (own.?procMount.orValue('Default') != 'Default' && !is_mapped ? ['`procMount`'] : [])
        + (own.?windowsOptions.hostProcess.orValue(shared.?windowsOptions.hostProcess.orValue(false))
        ? ['`hostProcess`'] : [])
        + (seccomp == 'Unconfined' ? ['the seccomp profile `Unconfined`'] : [])
        + (own.?appArmorProfile.type.orValue(shared.?appArmorProfile.type.orValue('')) == 'Unconfined'
        ? ['the AppArmor profile `Unconfined`'] : [])
        + (is_restricted && minor >= 23 && !is_mapped && own.?runAsUser.orValue(shared.?runAsUser.orValue(1)) == 0
        ? ['`runAsUser: 0`'] : [])
        + added.map(c, 'the capability `' + c + '`')
      to_set: >-
        (is_strict && own.?allowPrivilegeEscalation.orValue(true) ? ['`allowPrivilegeEscalation: false`'] : [])
        + (is_strict && minor >= 22 && !('ALL' in own.?capabilities.drop.orValue([]))
        ? ['`capabilities: {drop: [ALL]}`'] : [])
        + (is_restricted && !is_mapped && !own.?runAsNonRoot.orValue(shared.?runAsNonRoot.orValue(false))
        ? ['`runAsNonRoot: true`'] : [])
        + (is_strict && minor >= 19 && seccomp == '' ? ['`seccompProfile: {type: RuntimeDefault}`'] : [])
    when: namespaceObject != null && level in ['baseline', 'restricted'] && size(to_remove + to_set) > 0
    at: container.securityContext
    message: >-
      The namespace `${{ namespaceObject.metadata.name }}` enforces the level `${{ level }}`, which
      `${{ object.metadata.name }}` does not meet with its container `${{ container.name }}`. No pod is created.
    fix: >-
      ${{ size(to_remove) > 0 ? 'Remove ' + to_remove.join(', ') + ', or use a namespace that allows it.' : '' }}
      ${{ size(to_set) > 0 ? 'In the `securityContext`, set ' + to_set.join(', ') + '.' : '' }}
    patch:
      container.securityContext.privileged: null
      container.securityContext.allowPrivilegeEscalation: >-
        ${{ is_strict ? false : own.?allowPrivilegeEscalation.orValue(null) }}
      container.securityContext.runAsNonRoot: "${{ is_restricted ? true : own.?runAsNonRoot.orValue(null) }}"
      container.securityContext.capabilities: >-
        ${{ {'add': own.?capabilities.add.orValue([]).filter(c, c in capabilities),
        'drop': is_strict ? ['ALL'] : own.?capabilities.drop.orValue([])}.transformMap(k, v, size(v) > 0, v) }}
      container.securityContext.seccompProfile: >-
        ${{ seccomp == 'Unconfined' || (is_strict && seccomp == '') ? {'type': 'RuntimeDefault'}
        : own.?seccompProfile.orValue(null) }}
