detect:
  - name: no-probe
    severity: note
    pitfall: reported-as-success
    mended-by: readiness-probe
    kinds: Deployment
    when: >-
      !pod.spec.containers.exists(c, has(c.readinessProbe) || has(c.startupProbe)) && !has(pod.spec.readinessGates)
      && object.spec.minReadySeconds == 0 && object.spec.strategy.type == 'RollingUpdate' && object.spec.replicas > 0
    at: pod.spec.containers[0]
    message: >-
      A pod of `${{ object.metadata.name }}` counts as ready once its process exists. A release that crashes a few
      seconds later replaces every good pod, and is reported as a success.
    fix: Add a `readinessProbe`. For a program with nothing to probe, set `minReadySeconds`.
    patch: {object.spec.minReadySeconds: 30}
