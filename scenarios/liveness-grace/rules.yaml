detect:
  - name: long-wait
    severity: warning
    pitfall: slow-restart
    mended-by: probe-grace
    define:
      probe: container.livenessProbe
      grace: pod.spec.terminationGracePeriodSeconds
      noticed: probe.periodSeconds * probe.failureThreshold
    when: >-
      has(container.livenessProbe) && grace >= 30 && (grace >= 300 || grace > 3 * noticed)
      && !(has(probe.terminationGracePeriodSeconds) && version.minor >= 25)
    note-when: grace < 300
    at: container.livenessProbe
    message: >-
      If `${{ container.name }}` hangs and does not act on TERM, its liveness probe notices in about ${{ noticed }}
      seconds. The restart then waits for the pod's grace period of ${{ grace }} seconds.
    fix: >-
      ${{ version.minor >= 25 ? 'Give the probe a `terminationGracePeriodSeconds` of its own, as short as a hung program deserves.'
      : 'Shorten the grace period. A probe can have its own only from 1.25.' }}
    patch:
      container.livenessProbe.terminationGracePeriodSeconds: 10
