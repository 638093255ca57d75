# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A namespace that enforces Pod Security accepts the Deployment and refuses its pods
tags: [security, upgrade]
level: intermediate
highlight: [pod-security.kubernetes.io/enforce, securityContext]
symptoms:
  - "is forbidden: violates PodSecurity"
  - allowPrivilegeEscalation != false
keywords: >-
  Error creating pods; would violate PodSecurity restricted, baseline; unrestricted capabilities; deployment
  exists with zero replicas, no pods appear; psa pss runasnonroot seccompprofile runtimedefault privileged
  hostpath hostnetwork hostpid drop daemonset replicafailure talos hardened standards latest psp denied helm
about: |
  **What you see.** The deploy succeeds, and no pod is created. Or the old pods run on after someone has
  labelled the namespace, and the next rollout never starts.

  **Why.** Pod Security admission enforces its level, such as `restricted`, on pods only. The Deployment
  is stored, and the refusal goes to its ReplicaSet as a `FailedCreate` event. The label does nothing
  until 1.22. From 1.23 it is enforced, and from 1.26 kubectl at least prints a warning.

  **What to do.** Give the pod a `securityContext` that meets the level: the message lists what is
  missing. Before 1.26, add the label `pod-security.kubernetes.io/warn` to hear of it when you apply.
sources:
  - https://github.com/kubernetes/kubernetes/pull/113491
  - https://github.com/kubernetes/kubernetes/issues/125507

within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  has_a_pod: size(pods) == 1
  refused: condition(web, 'ReplicaFailure').message.contains('violates PodSecurity')

setup:
  - merge: ../manifests/pod-security-no-pods/namespace.yaml
    replace: {"name: shop": "name: ${{ ns }}"}
  # Admission reads the namespace from a cache.
  - kubectl: run trial --image=busybox:1.37 --dry-run=server
    may-fail: true
    until: version.minor < 23 || result.stderr.contains('violates PodSecurity')
    say: The namespace is labelled to enforce the restricted level.

cases:
  - name: no-pod
    title: The apply succeeds, and there is no pod
    role: pitfall
    versions: ">=1.23"
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../manifests/pod-security-no-pods/plain.yaml
        ask: The Deployment has no securityContext. Is it refused?
        say: It is created.
      - eventually: refused
      - kubectl: get events --field-selector reason=FailedCreate
        until: result.stdout.contains('violates PodSecurity')
      - expect: "!has_a_pod"
        say: Its pods are refused.

  - name: by-version
    title: The label is enforced from 1.23, and warns from 1.26
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../manifests/pod-security-no-pods/plain.yaml
        as: applied
      - eventually: has_a_pod || refused
      - let: {warned: applied.stderr.contains('would violate PodSecurity')}
      - record: {pod is refused: refused, warning: warned}
      - expect: refused == (version.minor >= 23) && warned == (version.minor >= 26)
        say: From 1.23 to 1.25 the pod is refused without a word to you.

  - name: conforming
    title: A conforming securityContext gets its pod
    role: fix
    steps:
      - kubectl: apply -f ../manifests/pod-security-no-pods/conforming.yaml
      - eventually: has_a_pod && ready(pods[0])
        say: The pod runs.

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
