# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Removing replicas from a manifest scales the Deployment down to one
tags: [workloads, apply]
level: intermediate
highlight: [replicas]
keywords: >-
  deleted the replicas field, enabled autoscaling, HPA; dropped to a single pod once; horizontalpodautoscaler
  keda omitted unset commented line helm argocd gitops minreplicas scaledown terminated capacity outage dip
  suddenly migrate switched handover scalingreplicaset
about: |
  An autoscaler is to own the number of replicas, so you take `replicas` out of the manifest, as is
  advised. The next `kubectl apply` stops all pods but one.

  kubectl compares the manifest with the one that it applied last, which it keeps in an annotation.
  A field that was there and no longer is gets deleted from the live object, whoever has set it
  since. The API server then fills in the default, which is 1.

  First run `kubectl apply set-last-applied` with the new manifest. That changes only the
  annotation, so the apply that follows has nothing to delete.
sources: [https://github.com/kubernetes/kubernetes/issues/67135]
needs: {pod-security: baseline}
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  pods_kept: size(pods.filter(p, !terminating(p)))
  keeps_its_scale: web.spec.replicas == 3 && pods_kept == 3

setup:
  - kubectl: apply -f ../../manifests/replicas-removed/with-replicas.yaml
  - kubectl: scale deployment/web --replicas=3
    say: The manifest asks for two replicas. An autoscaler, played here by kubectl scale, makes it three.
  - eventually: keeps_its_scale
    say: There are three pods.

cases:
  - name: scales-to-one
    title: The apply leaves neither two replicas nor three
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/replicas-removed/without-replicas.yaml
      - expect: "!keeps_its_scale && web.spec.replicas == 1"
        ask: The manifest no longer mentions replicas. How many will there be?
        say: The Deployment now asks for one replica.
      - eventually: pods_kept == 1
        say: Two of the three pods are stopped.

  - name: set-last-applied
    title: With the annotation changed first, all three stay
    role: fix
    always: [pods_kept == 3]
    steps:
      - kubectl: apply set-last-applied -f ../../manifests/replicas-removed/without-replicas.yaml
        say: Now kubectl believes that it never set the field.
      - kubectl: apply -f ../../manifests/replicas-removed/without-replicas.yaml
      - eventually: web.status.observedGeneration == web.metadata.generation
        say: The controller has seen the new manifest.
      - expect: keeps_its_scale
        say: All three pods are still there.
