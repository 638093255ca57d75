# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: long-wait
    severity: note
    pitfall: slow-restart
    mended-by: probe-grace
    define:
      probe: container.livenessProbe
      grace: pod.spec.terminationGracePeriodSeconds
      noticed: probe.periodSeconds * probe.failureThreshold
    when: >-
      has(container.livenessProbe) && grace >= 30 && (grace >= 300 || grace > 3 * noticed)
      && !(has(probe.terminationGracePeriodSeconds) && version.minor >= 25)
    at: container.livenessProbe
    message: >-
      If `${{ container.name }}` hangs and does not act on TERM, its liveness probe notices in about ${{ noticed }}
      seconds. The restart then waits for the pod's grace period of ${{ grace }} seconds.
    fix: >-
      ${{ version.minor >= 25 ? 'Give the probe a `terminationGracePeriodSeconds` of its own, as short as a hung program deserves.'
      : 'Shorten the grace period. A probe can have its own only from 1.25.' }}
    patch:
      container.livenessProbe.terminationGracePeriodSeconds: 10

near-misses:
  - title: an hour of grace
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: &spec {terminationGracePeriodSeconds: 3600, containers: [{name: app, livenessProbe: {}}, {name: other}]}
    finds: [long-wait note app]
  - title: two minutes
    objects: [{<<: *pod, spec: {<<: *spec, terminationGracePeriodSeconds: 120}}]
    finds: [long-wait note app]
  - title: the defaults
    objects: [{<<: *pod, spec: {containers: [{name: app, livenessProbe: {}}]}}]
    finds: []
  - title: the probe has its own
    objects:
      - &own {<<: *pod, spec: {<<: *spec, containers: [{name: app, livenessProbe: {terminationGracePeriodSeconds: 5}}]}}
    finds: []
  - title: which an old cluster drops
    k8s: "1.24"
    objects: [*own]
    finds: [long-wait note app]
