# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
      is_restricted: level == 'restricted'
      is_strict: is_restricted && pod.spec.?os.name.orValue('linux') != 'windows'
      seccomp: securityContext(pod, container).?seccompProfile.type.orValue('')
      faults: podSecurity(pod, container, level, minor)
      # What is wrong with the whole pod is told once, with its first container.
      to_remove: >-
        (container.name == pod.spec.containers[0].name ? faults.ofPod : []) + faults.forbidden
      to_set: faults.missing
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
        ${{ {'add': own.?capabilities.add.orValue([]).filter(c, c in faults.capabilities),
        'drop': is_strict ? ['ALL'] : own.?capabilities.drop.orValue([])}.transformMap(k, v, size(v) > 0, v) }}
      container.securityContext.seccompProfile: >-
        ${{ seccomp == 'Unconfined' || (is_strict && seccomp == '') ? {'type': 'RuntimeDefault'}
        : own.?seccompProfile.orValue(null) }}

near-misses:
  - title: a plain pod under restricted
    objects:
      - &restricted
        apiVersion: v1
        kind: Namespace
        metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}
      - &pod {apiVersion: v1, kind: Pod, metadata: {name: app, namespace: shop}, spec: {containers: [{name: a}]}}
    finds: [violation error app]
  - title: 1.22 does not enforce
    k8s: "1.22"
    objects: [*restricted, *pod]
    finds: []
  - title: the pod is in another namespace
    objects: [*restricted, {<<: *pod, metadata: {name: app, namespace: other}}]
    finds: []
  - title: the namespace only warns
    objects: [{<<: *restricted, metadata: {name: shop, labels: {pod-security.kubernetes.io/warn: restricted}}}, *pod]
    finds: []
  - title: a plain pod meets baseline
    objects:
      - &baseline {<<: *restricted, metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: baseline}}}
      - *pod
    finds: []
  - title: a host path is told once
    objects: [*baseline, {<<: *pod, spec: {containers: [{name: a}, {name: b}], volumes: [{name: v, hostPath: {}}]}}]
    finds: [violation error app]
  - title: a capability beyond baseline
    objects: [*baseline, {<<: *pod, spec: {containers: [{name: a, securityContext: {capabilities: {add: [NET_ADMIN]}}}]}}]
    finds: [violation error app]
  - title: a conforming pod
    objects:
      - *restricted
      - <<: *pod
        spec: &conforming
          securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
          containers: [{name: a, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}]
    finds: []
  - title: its init container does not conform
    objects: [*restricted, {<<: *pod, spec: {<<: *conforming, initContainers: [{name: b}]}}]
    finds: [violation error app]
