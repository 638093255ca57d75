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
