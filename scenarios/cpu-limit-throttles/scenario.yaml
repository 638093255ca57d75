# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A CPU limit stalls a short burst of work, however idle the node is
tags: [resources]
level: intermediate
highlight: [resources]
symptoms:
  - nr_throttled
keywords: >-
  CPUThrottlingHigh alert; slow response time, performance, p99; throttled although usage is low, under its
  limit, idle cores; cfs_quota; millicores cgroup cfs_throttled container_cpu_cfs_throttled_periods_total
  throttled_usec throttled_time sluggish lag tail p95 pauses jitter utilization grafana prometheus gomaxprocs
  jvm threads capped faster bursty
about: |
  **What you see.** Latency has spikes and requests are slow, while the graphs show CPU usage far below
  the limit and a node with cores to spare. The metric for throttled periods is high.

  **Why.** A limit is a CFS quota for each 100 ms: `20m` is 2 ms. A request that needs more is stopped
  until the next period, and again in the next. An average over a minute hides that throttling.

  **What to do.** Drop the CPU limit or raise it well above the bursts, and keep the request, which is
  what guarantees a share. `cpu.stat` in the container counts the stalls.
sources:
  - https://github.com/elastic/cloud-on-k8s/issues/2402
  - https://github.com/kubernetes/kubernetes/issues/67577

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  counts: work.stdout.findAll('[0-9]+').map(count, int(count))
  stalls: counts[1] - counts[0]
  throttled: stalls > 0

# The limit is so low that its quota is spent in one turn on the CPU. A busy machine may give a container less than a
# higher limit allows, and then that limit is never reached.
x-steps:
  - &burst
    steps:
      - eventually: running(pod)
      # Starting a container or a process is throttled too, so one shell counts before and after, and starts nothing.
      - kubectl: exec -i app -- sh
        stdin: |
          cd /sys/fs/cgroup; [ -f cpu.stat ] || cd cpu
          count() { while read -r name n; do [ $name != nr_throttled ] || echo $name $n; done < cpu.stat; }
          count
          i=0; while [ $i -lt 30000 ]; do i=$((i + 1)); done
          count
        as: work
        say: The idle container does one short piece of work.
        ask: Did the kernel hold it back?
      - measure: {stalls: stalls}

cases:
  - name: burst-is-stalled
    title: The container is throttled
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/cpu-limit-throttles/limit.yaml
      - *burst
      - expect: throttled
        say: It did, ${{ stalls }} times.

  - name: request-only
    title: With a request and no limit, it never is
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/cpu-limit-throttles/request-only.yaml
      - *burst
      - expect: "!throttled"
        say: Not once.
