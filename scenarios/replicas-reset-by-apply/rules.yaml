detect:
  - name: autoscaled
    severity: warning
    pitfall: scaled-back
    mended-by: no-replicas
    kinds: [Deployment, StatefulSet, ReplicaSet]
    define:
      count: written.spec.replicas
      # One whose range is just this count has nothing to undo.
      scalers: >-
        selectedBy.filter(s, s.kind == 'ScaledObject' || (s.kind == 'HorizontalPodAutoscaler'
        && [s.spec.minReplicas, s.spec.?maxReplicas.orValue(0)] != [count, count]))
    when: size(scalers) > 0 && count >= 0
    at: object.spec.replicas
    message: >-
      The ${{ scalers[0].kind }} `${{ scalers[0].metadata.name }}` scales `${{ object.metadata.name }}`. Whenever it has
      chosen another count, the next apply or `helm upgrade` sets `replicas` back to ${{ count }}.
    fix: >-
      Remove `replicas`. If the workload already runs, that change scales it to one, once:
      see `kubelore show replicas-removed`.
    patch: {object.spec.replicas: null}
    proof:
      vars:
        written_count: count
        scaled_count: math.greatest(count, 1) + 1
        scaled_kind: object.kind
      watch:
        workload: ${{ kind }}/${{ name }}
      setup:
        - kubectl: apply -f ${{ manifest }}
        # An autoscaler leaves a workload alone that has no replicas.
        - kubectl: scale ${{ target }} --replicas=1
        # It scales up to its minimum, which takes neither load nor metrics.
        - merge:
            apiVersion: autoscaling/v1
            kind: HorizontalPodAutoscaler
            metadata: {name: scaler}
            spec:
              scaleTargetRef: {apiVersion: apps/v1, kind: "${{ scaled_kind }}", name: "${{ name }}"}
              minReplicas: ${{ scaled_count }}
              maxReplicas: ${{ scaled_count }}
        - eventually: workload.spec.replicas == scaled_count
        - kubectl: apply -f ${{ manifest }} -o jsonpath={.spec.replicas}
          as: applied
      pitfall:
        - expect: int(applied.stdout) == written_count
          say: >-
            An autoscaler goes to ${{ scaled_count }} replicas. Applying the unchanged manifest goes back to
            ${{ written_count }}.
      fix:
        - expect: int(applied.stdout) == scaled_count
          say: The same apply leaves all ${{ scaled_count }}.
