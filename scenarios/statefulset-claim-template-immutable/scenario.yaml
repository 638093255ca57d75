# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A StatefulSet's volume size cannot be changed in its manifest
tags: [storage, workloads, apply]
level: intermediate
highlight: [storage]
symptoms:
  - "Forbidden: updates to statefulset spec for fields other than"
keywords: >-
  give a statefulset bigger disks; resize, grow, expand, enlarge storage; change storage class; rejected;
  cannot patch StatefulSet; sts pvc persistence capacity allowvolumeexpansion storageclassname ordinals
  updatestrategy minreadyseconds persistentvolumeclaimretentionpolicy helm argocd bitnami postgres kafka
  elasticsearch prometheus full space bump larger
about: |
  **What you see.** The disk is filling up, so you increase the storage in `volumeClaimTemplates`. The
  update is forbidden, and takes the rest of the release with it. A chart that puts its version among
  the template's labels fails so at every upgrade.

  **Why.** The claim templates of a StatefulSet are immutable. They are used once, to create each claim,
  and the controller never resizes or updates a claim that exists.

  **What to do.** Delete the StatefulSet with `--cascade=orphan`, which leaves its pods, and create it
  from the new manifest. That serves future claims. Expand each existing PersistentVolumeClaim by hand,
  if its class allows that.
sources:
  - https://github.com/kubernetes/kubernetes/issues/68737

needs: {pod-security: baseline}
within: 3m
watch:
  db: statefulset/db
  pod: pod/db-0
  claim: persistentvolumeclaim/data-db-0
define:
  template_grew: quantity(db.spec.volumeClaimTemplates[0].spec.resources.requests.storage) == quantity('2Gi')

x-steps:
  - &create-again
    steps:
      - kubectl: delete statefulset db --cascade=orphan
        say: The StatefulSet goes, and its pod and its claim stay.
      - kubectl: apply -f ../../manifests/statefulset-claim-template-immutable/larger.yaml
      - eventually: pod.metadata.ownerReferences[0].uid == db.metadata.uid
        say: The new StatefulSet adopts the pod.

setup:
  - kubectl: apply -f ../../manifests/statefulset-claim-template-immutable/statefulset.yaml
  - eventually: pod != null && claim != null
    say: The StatefulSet has made a pod, and a claim of 1Gi.
  - let: {uid: pod.metadata.uid}

cases:
  - name: update-refused
    title: A larger size is refused
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/statefulset-claim-template-immutable/larger.yaml
        fails: updates to statefulset spec .* are forbidden|volumeClaimTemplates.* immutable
        ask: The manifest now asks for 2Gi. Does the volume grow?
      - expect: "!template_grew"
        say: Not even the template does.

  - name: orphan-and-create
    title: A new StatefulSet takes over the same pod
    role: fix
    steps:
      - *create-again
      - expect: template_grew && pod.metadata.uid == uid && !terminating(pod)
        say: The template asks for 2Gi, and the pod was not touched.

  - name: old-claim-stays-small
    title: The existing claim keeps its size
    role: caveat
    steps:
      - *create-again
      - expect: template_grew && quantity(claim.spec.resources.requests.storage) == quantity('1Gi')
        say: The claim still asks for 1Gi. It has to be edited by hand.
