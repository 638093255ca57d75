# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
      chosen another count, the next `kubectl apply` or upgrade by Helm 3 sets `replicas` back to ${{ count }}.
      Server-side apply, as by Helm 4, fails with a conflict, and does the same if it is forced.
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

near-misses:
  - title: replicas beside an autoscaler
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {replicas: 1, template: &bare {spec: {containers: []}}}
      - &scaler
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {scaleTargetRef: &target {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
    finds: [autoscaled warning web]
  - title: KEDA
    objects:
      - *web
      - {apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: k}, spec: {scaleTargetRef: {name: web}}}
    finds: [autoscaled warning web]
  - title: no replicas
    objects: [{<<: *web, spec: {replicas: null, template: *bare}}, *scaler]
    finds: []
  - title: no autoscaler
    objects: [*web]
    finds: []
  - title: an autoscaler without a range
    objects: [*web, {<<: *scaler, spec: {scaleTargetRef: *target, maxReplicas: 1}}]
    finds: []
  - title: one in another namespace
    objects: [{<<: *web, metadata: {name: web, namespace: a}}, {<<: *scaler, metadata: {name: web, namespace: b}}]
    finds: []
