# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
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
  - kubectl: apply -f ../../manifests/quota-needs-every-container/quota.yaml
  - eventually: has(quota.status.used)
  - let: {terms: quota.spec}
  - kubectl: apply -f ../../manifests/quota-needs-every-container/bare-init-container.yaml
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
