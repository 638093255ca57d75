# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: slow-to-stop
    severity: note
    pitfall: returns-early
    mended-by: recreate
    kinds: Deployment
    define:
      grace: pod.spec.terminationGracePeriodSeconds
    when: >-
      object.spec.strategy.type == 'RollingUpdate' && object.spec.replicas > 0
      && (grace > 30 || (grace > 0 && pod.spec.containers.exists(c, has(c.lifecycle.preStop))))
    at: pod.spec.terminationGracePeriodSeconds
    message: >-
      `kubectl rollout status` reports success as soon as the old pods of `${{ object.metadata.name }}` are told to
      stop. They may work on beside the new release for up to ${{ grace }} seconds.
    fix: >-
      Follow it with `kubectl wait --for=delete` on the old pods' `pod-template-hash`. If two releases must never run
      together, set `strategy: {type: Recreate}`.
    patch:
      object.spec.strategy: {type: Recreate}
    proof:
      change:
        object.spec.replicas: 1
        pod.spec.terminationGracePeriodSeconds: ${{ math.greatest(grace, 120) }}
        # The pod has work to finish for as long as the file is there.
        pod.spec.containers[0].lifecycle:
          preStop: {exec: {command: [sh, -c, while test -e /dev/shm/busy; do sleep 1; done]}}
      vars:
        worker: pod.spec.containers[0].name
      watch: {pods: pods}
      define:
        old_pod_runs: pods.exists(p, p.metadata.name == first && running(p))
      setup:
        - kubectl: apply -f ${{ manifest }}
        - kubectl: rollout status ${{ target }}
        - let: {first: "pods[0].metadata.name"}
        - kubectl: exec ${{ first }} -c ${{ worker }} -- touch /dev/shm/busy
        - kubectl: rollout restart ${{ target }}
        - eventually: pods.exists(p, p.metadata.name == first && terminating(p))
      pitfall:
        - &reported
          kubectl: rollout status ${{ target }}
          as: status
        - expect: status.stdout.contains('successfully rolled out') && old_pod_runs
          say: kubectl reports a successful rollout while the old pod is still at its work.
        - &work-ends
          kubectl: exec ${{ first }} -c ${{ worker }} -- rm /dev/shm/busy
          # The container may end before this command does.
          may-fail: true
      fix:
        - expect: old_pod_runs && size(pods) == 1
          say: No new pod starts while the old one finishes its work.
        - *work-ends
        - *reported
        - expect: status.stdout.contains('successfully rolled out') && !old_pod_runs
          say: When kubectl reports success, the old pod has stopped.

near-misses:
  - title: a long grace period
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: &slow {spec: {containers: [], terminationGracePeriodSeconds: 300}}}
    finds: [slow-to-stop note web]
  - title: a preStop hook
    objects: [{<<: *web, spec: {template: {spec: {containers: [{lifecycle: {preStop: {sleep: {seconds: 9}}}}]}}}}]
    finds: [slow-to-stop note web]
  - {title: the default grace period, objects: [{<<: *web, spec: {template: {spec: {containers: [{}]}}}}], finds: []}
  - {title: Recreate, objects: [{<<: *web, spec: {strategy: {type: Recreate}, template: *slow}}], finds: []}
