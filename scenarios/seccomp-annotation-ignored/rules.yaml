# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: annotation
    severity: error
    pitfall: unconfined
    mended-by: field
    versions: ">=1.27"
    each: pod.metadata.annotations.filter(k, k.contains('seccomp.security.alpha.kubernetes.io/'))
    define:
      value: pod.metadata.annotations[item]
      is_for_the_pod: item == 'seccomp.security.alpha.kubernetes.io/pod'
      # A privileged container never had a profile.
      bare: >-
        ['containers', 'initContainers'].map(list, pod.spec[list].transformList(i, c,
        (is_for_the_pod || item == 'container.seccomp.security.alpha.kubernetes.io/' + c.name)
        && !has(c.securityContext.seccompProfile) && !c.securityContext.?privileged.orValue(false),
        {'name': c.name, 'path': 'pod.spec.' + list + '[' + string(i) + ']'})).flatten()
      profile: >-
        value.startsWith('localhost/') ? {'type': 'Localhost', 'localhostProfile': value.substring(10)}
        : {'type': 'RuntimeDefault'}
    when: value != 'unconfined' && !has(pod.spec.securityContext.seccompProfile) && size(bare) > 0
    at: pod.metadata.annotations[${{ strings.quote(item) }}]
    message: >-
      From 1.27 this annotation does nothing. `${{ bare.map(c, c.name).join('`, `') }}` will run with no seccomp
      profile, unless the kubelet gives one by default.
    fix: >-
      Set `securityContext.seccompProfile`, of the type `${{ profile.type }}`, on the
      ${{ is_for_the_pod ? 'pod' : 'container' }}.
    safety: safe
    patch:
      "${{ is_for_the_pod ? 'pod.spec' : bare[0].path }}.securityContext.seccompProfile": ${{ profile }}

near-misses:
  - title: the pod's annotation
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app, annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
        spec: {containers: [&app {name: app}]}
    finds: [annotation error app]
  - title: it works until 1.26
    k8s: "1.26"
    objects: [*pod]
    finds: []
  - title: a container's, and one that asks for none
    objects:
      - <<: *pod
        metadata:
          name: app
          annotations:
            container.seccomp.security.alpha.kubernetes.io/app: localhost/strict.json
            seccomp.security.alpha.kubernetes.io/pod: unconfined
    finds: [annotation error app]
  - title: the field is there too
    objects: [{<<: *pod, spec: {containers: [*app], securityContext: &field {seccompProfile: {type: RuntimeDefault}}}}]
    finds: []
  - title: on each container that is not privileged
    objects:
      - <<: *pod
        spec: {containers: [{name: a, securityContext: *field}, {name: b, securityContext: {privileged: true}}]}
    finds: []
