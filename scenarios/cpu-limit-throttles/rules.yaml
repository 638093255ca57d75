# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: below-one-core
    severity: note
    pitfall: burst-is-stalled
    mended-by: request-only
    kinds: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController]
    define:
      limit: quantity(container.resources.limits.cpu)
    when: "!container.isInit && limit < quantity('1') && limit.sign() > 0"
    at: container.resources.limits.cpu
    message: >-
      `${{ container.name }}` may use ${{ math.greatest(1, int(math.round(limit.asApproximateFloat() * 100.0))) }} ms of
      CPU in each 100 ms. A longer burst of work is stalled, however idle the node is.
    fix: If its latency matters, remove the CPU limit and keep the request.
    patch:
      container.resources.requests.cpu: ${{ container.resources.requests.cpu }}
      container.resources.limits.cpu: null

near-misses:
  - title: half a core, as a number
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: &spec {containers: [&half {name: app, resources: {limits: {cpu: 0.5}}}]}
    finds: [below-one-core note app]
  - title: whole cores, a request, and work that nobody waits for
    objects:
      - <<: *pod
        spec:
          initContainers: [*half]
          containers: [{name: a, resources: {limits: {cpu: 2}}}, {name: b, resources: {requests: {cpu: 100m}}}]
      - {apiVersion: batch/v1, kind: Job, metadata: {name: report}, spec: {template: {spec: *spec}}}
    finds: []
