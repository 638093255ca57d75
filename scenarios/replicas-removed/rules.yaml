detect:
  - name: back-to-one
    severity: warning
    pitfall: scales-to-one
    mended-by: set-last-applied
    kinds: [Deployment, StatefulSet, ReplicaSet]
    define:
      was_scaled: >-
        selectedBy.exists(s, s.kind == 'HorizontalPodAutoscaler' ? s.metadata.name in oldObjects.HorizontalPodAutoscaler
        : s.kind == 'ScaledObject' && s.metadata.name in oldObjects['ScaledObject.keda.sh'])
    when: >-
      has(object.pod) && !has(written.spec.replicas) && has(oldWritten.spec.replicas)
      && (oldObject.spec.replicas > 1 || was_scaled)
    at: object.spec
    message: >-
      This change takes `replicas: ${{ oldWritten.spec.replicas }}` out of `${{ object.metadata.name }}`. If it runs
      more than one pod when `kubectl apply` or Helm 3 sends the change, all but one are stopped.
    fix: >-
      ${{ source.from == 'helm'
      ? 'Upgrade when one pod can carry the load, or have the chart write the live count, which `lookup` gives.'
      : 'First run `kubectl apply set-last-applied` with the new manifest.' }}
    proof:
      watch:
        workload: ${{ kind }}/${{ name }}
      setup:
        - kubectl: apply -f ${{ old }}
        - kubectl: scale ${{ target }} --replicas=3
      pitfall:
        - kubectl: apply -f ${{ manifest }}
        - expect: workload.spec.replicas == 1
          say: Scaled to three, it falls to one replica when the change is applied.
      fix:
        - kubectl: apply set-last-applied -f ${{ manifest }}
        - kubectl: apply -f ${{ manifest }}
        - expect: workload.spec.replicas == 3
          say: After `kubectl apply set-last-applied`, the same change leaves all three.
