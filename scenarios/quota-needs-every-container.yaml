# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: Under a quota, one container without resources means no pod at all
tags: [resources]
level: intermediate
highlight: [hard, initContainers, resources, defaultRequest]
symptoms:
  - "is forbidden: failed quota"
  - must specify requests.cpu
keywords: >-
  Error creating pods; must specify limits.cpu, limits.memory, requests.memory; no pods appear; init container
  or sidecar without limits; replicafailure initcontainer istio vault linkerd injection tenant compute hard
  admission rejected denied helm hook job solver rancher openshift unspecified omitted zero
about: |
  **What you see.** The apply succeeds, and the Deployment stays at 0 ready with no pod to describe. The
  namespace's ResourceQuota is nearly unused, and your container has its requests.

  **Why.** A quota on CPU or memory can count only pods in which every container states that resource,
  init containers and injected sidecars included. Other pods are refused. It is the ReplicaSet that
  creates them, so the error is in its `FailedCreate` events.

  **What to do.** Give every container the requests and limits that the quota names, or add a LimitRange
  whose defaults fill the gaps.
sources:
  - https://github.com/pegasystems/pega-helm-charts/issues/583

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
  quota: resourcequota/compute
define:
  has_a_pod: size(pods) == 1

setup:
  - kubectl: apply -f ../manifests/quota-needs-every-container/quota.yaml
  - eventually: has(quota.status.used)
    say: The namespace has a generous quota on requests.

cases:
  - name: no-pod
    title: The init container has no requests, and the pod is refused
    role: pitfall
    may-stay-empty: [pods]
    steps:
      - kubectl: apply -f ../manifests/quota-needs-every-container/bare-init-container.yaml
        ask: The main container has its requests, and the apply succeeds. Is there a pod?
      - eventually: condition(web, 'ReplicaFailure').message.contains('must specify')
      - kubectl: get events --field-selector reason=FailedCreate
        until: result.stdout.contains('failed quota')
      - expect: "!has_a_pod"
        say: No. Only the ReplicaSet was told why.

  - name: resources-everywhere
    title: With requests on every container, it is created
    role: fix
    steps:
      - kubectl: apply -f ../manifests/quota-needs-every-container/all-containers.yaml
      - &created
        eventually: has_a_pod
        say: The pod is created.

  - name: limit-range
    title: A LimitRange fills in what is missing
    role: fix
    steps:
      - kubectl: apply -f ../manifests/quota-needs-every-container/limit-range.yaml
      - kubectl: apply -f ../manifests/quota-needs-every-container/bare-init-container.yaml
      - *created

exercise:
  title: A Deployment was accepted, and has no pod
  task: |
    `web` was applied without an error, and stays at 0/1 with no pod to describe. Make it run, with all its
    containers. You may add to the namespace, but what its administrator has set up must stay as it is.

    The check starts a rollout, to see that new pods can be created.
  hints:
    - A Deployment does not create pods itself. Describe the object that does, or read the namespace's events.
    - The quota is nearly unused, but it can count only pods that state their requests. Which container does not?
    - Give the init container requests too, or add a LimitRange with defaults.
  watch:
    revisions: replicasets -l app=web
  may-stay-empty: [pods]
  steps:
    - kubectl: apply -f ../manifests/quota-needs-every-container/quota.yaml
    - eventually: has(quota.status.used)
    - let: {terms: quota.spec}
    - kubectl: apply -f ../manifests/quota-needs-every-container/bare-init-container.yaml
    - eventually: condition(web, 'ReplicaFailure').message.contains('must specify')
    - expect: size(pods) == 0
  within: 2m
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - expect: >-
        web.spec.template.spec.?initContainers.orValue([]).exists(c, c.name == 'prepare')
        && web.spec.template.spec.containers.exists(c, c.name == 'web')
      say: It has all its containers.
    - expect: quota != null && quota.spec == terms
      say: What the administrator has set up is unchanged.
    - let: {mark: string(web.metadata.generation)}
    - kubectl: >-
        patch deployment web -p '{"spec":{"template":{"metadata":{"annotations":{"example.com/rollout":"${{ mark }}"}}}}}'
      say: A rollout starts.
    - eventually: >-
        rolledOut(web) || revisions.exists(r, condition(r, 'ReplicaFailure')
        && r.spec.template.metadata.?annotations[?'example.com/rollout'].orValue('') == mark)
      say: It has gone as far as it can.
    - expect: rolledOut(web)
      say: A new pod is created, and gets ready.
  solution:
    - kubectl: >-
        patch deployment web -p '{"spec":{"template":{"spec":{"initContainers":
        [{"name":"prepare","resources":{"requests":{"cpu":"10m","memory":"16Mi"}}}]}}}}'
      say: >-
        Under a quota on requests, every container must state them, and the init container did not. Only the
        ReplicaSet was told so, in its events.

detect:
  - name: missing-resources
    severity: error
    pitfall: no-pod
    mended-by: [resources-everywhere, limit-range]
    kinds: Workload
    define:
      # A quota with scopes counts only the pods that are in all of them.
      scopes: >-
        [has(pod.spec.activeDeadlineSeconds) ? 'Terminating' : 'NotTerminating']
        + ((pod.spec.containers + pod.spec.initContainers).exists(c,
        'cpu' in c.resources.requests || 'memory' in c.resources.requests) ? ['NotBestEffort'] : [])
      quotas: >-
        objects.ResourceQuota.map(n, objects.ResourceQuota[n])
        .filter(q, sets.contains(scopes, q.spec.?scopes.orValue([]))
        && q.spec.?scopeSelector.matchExpressions.orValue([]).all(e, e.scopeName in scopes
        || (e.scopeName == 'PriorityClass' && e.operator == 'In'
        && pod.spec.?priorityClassName.orValue('') in e.values)))
      ranges: >-
        objects.LimitRange.map(n, objects.LimitRange[n].spec.limits).flatten().filter(r, r.type == 'Container')
      # In a LimitRange, `max` stands in for `default`, and that or `min` for `defaultRequest`.
      requests: >-
        ['cpu', 'memory'].filter(r, !(r in container.resources.requests)
        && quotas.exists(q, r in q.spec.hard || 'requests.' + r in q.spec.hard)
        && !ranges.exists(range, ['defaultRequest', 'default', 'max', 'min'].exists(k, r in range[?k].orValue({}))))
      limits: >-
        ['cpu', 'memory'].filter(r, !(r in container.resources.limits)
        && quotas.exists(q, 'limits.' + r in q.spec.hard)
        && !ranges.exists(range, ['default', 'max'].exists(k, r in range[?k].orValue({}))))
      missing: requests.map(r, 'requests.' + r) + limits.map(r, 'limits.' + r)
      quota: quotas.filter(q, q.spec.hard.exists(k, k in missing || k in requests))[0]
      modest: "{'cpu': '100m', 'memory': '128Mi'}"
      mended: >-
        {'requests': requests, 'limits': limits}.transformMap(part, added,
        size(added) + size(container.resources[part]) > 0,
        (container.resources[part].map(r, r) + added).transformMapEntry(i, r,
        {r: container.resources[part][?r].orValue(container.resources.requests[?r].orValue(modest[?r].orValue('')))}))
    when: size(objects.ResourceQuota) > 0 && !has(pod.spec.resources) && size(missing) > 0
    at: container.resources
    message: >-
      The quota `${{ quota.metadata.name }}` refuses every pod of `${{ object.metadata.name }}`, because the container
      `${{ container.name }}` has no ${{ missing.map(m, '`' + m + '`').join(', ') }}, and no LimitRange in these files
      fills that in.
    fix: State them under the container's `resources`, or add a LimitRange with defaults.
    patch:
      container.resources: ${{ mended }}
    proof:
      with: quotas + objects.LimitRange.map(n, objects.LimitRange[n])
      keep: [resources]
      vars: {culprit: container.name}
      watch:
        pods: pods
        quotas: resourcequotas
        failures: events --field-selector reason=FailedCreate
      may-stay-empty: [pods, failures]
      define:
        # A bare pod is refused to kubectl, and any other to its controller.
        refusals: (failures.map(e, e.message) + [applied.stderr]).filter(m, m.contains('must specify'))
        # From 1.24 the refusal lists the containers.
        is_blamed: >-
          refusals.exists(m, !m.contains(' for: ') || m.matches('(for: |,)' + culprit + r'([,;\s]|$)'))
      setup:
        - kubectl: apply -f ${{ others }}
        - eventually: size(quotas) > 0 && quotas.all(q, has(q.status.used))
        - kubectl: apply -f ${{ manifest }}
          may-fail: true
          as: applied
        - kubectl: create job trial --from=${{ target }}
          may-fail: true
        - eventually: size(pods) > 0 || size(refusals) > 0
      pitfall:
        - expect: is_blamed && size(pods) == 0
          say: The quota refuses the pod because of this container, and there is none.
      fix:
        - expect: "!is_blamed"
          say: The quota no longer objects to this container.
