# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: With replicas in the manifest, each apply undoes the autoscaler's work
tags: [workloads, apply]
level: beginner
highlight: [replicas, minReplicas]
keywords: >-
  each deploy, sync or helm upgrade drops to fewer pods, then the HPA brings them back; count overwritten;
  OutOfSync; argocd keda selfheal ignoredifferences replicacount minreplicas reverts flapping oscillating
  thrashing bouncing drift reconcile terraform successfulrescale manually shrinks capacity dip sawtooth
  hardcoded
about: |
  **What you see.** At every deploy the number of pods drops, and then climbs back. Under load that is a
  short outage. A GitOps tool such as Argo CD or Flux fights with the HorizontalPodAutoscaler (HPA) for
  ever, scaling down what it has scaled up.

  **Why.** The autoscaler writes `spec.replicas`, and so does `kubectl apply` if the manifest has that
  field. Apply resets the replica count to the file's, whoever has changed it since.

  **What to do.** Leave `replicas` out of a workload that is autoscaled. Taking it out of one that
  already runs has [a pitfall of its own](replicas-removed.md).
sources:
  - https://github.com/kubernetes/kubernetes/issues/66385
  - https://github.com/kubernetes/kubernetes/issues/25238

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
define:
  reset: applied.stdout == '1'

x-steps:
  - &scaled-up
    steps:
      - kubectl: apply -f ../../manifests/replicas-reset-by-apply/autoscaler.yaml
      - eventually: web.spec.replicas == 2
        say: The autoscaler raises the Deployment to its minimum of two.

cases:
  - name: scaled-back
    title: Applying the unchanged manifest scales the Deployment down
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/replicas-reset-by-apply/with-replicas.yaml
      - *scaled-up
      - kubectl: apply -f ../../manifests/replicas-reset-by-apply/with-replicas.yaml -o jsonpath={.spec.replicas}
        as: applied
        ask: We apply the same file again. How many replicas does that leave?
      - expect: reset
        say: One, until the autoscaler next looks.

  - name: no-replicas
    title: Without the field, apply leaves the count alone
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/replicas-reset-by-apply/without-replicas.yaml
      - *scaled-up
      - kubectl: apply -f ../../manifests/replicas-reset-by-apply/without-replicas.yaml -o jsonpath={.spec.replicas}
        as: applied
      - expect: "!reset && web.spec.replicas == 2"
        say: Both replicas stay.
