# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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

near-misses:
  - title: three replicas are removed
    old:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {replicas: 3, template: &bare {spec: {containers: []}}}
    objects: [&without {<<: *web, spec: {template: *bare}}]
    finds: [back-to-one warning web]
  - title: one replica is removed, and an autoscaler comes
    old: [&one {<<: *web, spec: {replicas: 1, template: *bare}}]
    objects:
      - *without
      - &scaler
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}
    finds: []
  - title: the autoscaler was there before
    old: [*one, *scaler]
    objects: [*without, *scaler]
    finds: [back-to-one warning web]
  - {title: one replica is removed, old: [*one], objects: [*without], finds: []}
  - {title: the count changes, old: [*web], objects: [*one], finds: []}
  - {title: there never was one, old: [*without], objects: [*without], finds: []}
