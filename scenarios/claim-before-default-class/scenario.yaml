# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Before 1.26, a claim that is older than the default StorageClass stays Pending
tags: [storage, upgrade]
level: advanced
highlight: [spec]
symptoms:
  - no persistent volumes available for this claim and no storage class is set
keywords: >-
  PVC pending forever, not bound or provisioned; storage class added or marked default later, afterwards;
  FailedBinding; empty storageClassName; csi ebs eks gp2 gp3 provisioner annotated patched unset nil
  retroactive existing earlier addon pv longhorn k3s baremetal kubeadm dynamic provisioning
about: |
  **What you see.** On a new cluster the application was installed before the storage driver. Now there
  is a default class, and new claims work, but the first PersistentVolumeClaim (PVC) is still Pending,
  and its pod has `unbound immediate PersistentVolumeClaims`.

  **Why.** The default class is written into a claim when the claim is created. If there was none, the
  field stays empty, and until 1.25 nothing comes back to it. From 1.26 a controller fills it in
  afterwards.

  **What to do.** Delete the claim and create it again: it has no data yet. A claim that names its class
  does not depend on the order.
sources:
  - https://kubernetes.io/blog/2023/01/05/retroactive-default-storage-class/

needs: {alone: true}
within: 3m
watch:
  classes: storageclasses
  claim: persistentvolumeclaim/data
  events: events
define:
  has_a_class: has(claim.spec.storageClassName)

x-steps:
  # Admission reads the classes from a cache. A dry run passes through it, and provisions nothing.
  - &try-a-claim
    kubectl: create -f - --dry-run=server -o jsonpath={.spec.storageClassName}
    stdin-file: ../../manifests/claim-before-default-class/claim.yaml
    replace: {"name: data": "name: trial"}

setup:
  - let:
      usual: >-
        classes.filter(c, c.metadata.?annotations[?'storageclass.kubernetes.io/is-default-class'].orValue('') == 'true')
        [0].metadata.name
  - kubectl: annotate storageclass ${{ usual }} storageclass.kubernetes.io/is-default-class=false --overwrite
  - <<: *try-a-claim
    until: result.stdout == ''
    say: The cluster has no default class yet.
  - kubectl: apply -f ../../manifests/claim-before-default-class/claim.yaml
  - eventually: events.exists(e, e.message.contains('no storage class is set'))
    say: The claim is Pending.
  - kubectl: annotate storageclass ${{ usual }} storageclass.kubernetes.io/is-default-class=true --overwrite
  - <<: *try-a-claim
    until: result.stdout == usual
    say: Now there is a default, and a new claim would get it.

cases:
  - name: stays-without-a-class
    title: The older claim never gets the default
    role: pitfall
    versions: "<1.26"
    steps:
      - consistently: "!has_a_class"
        for: 3s
        ask: Does the claim that has been waiting get it too?
        say: No. It has no class, so nothing will provision it.

  - name: by-version
    title: It gets the default from 1.26
    steps:
      - eventually: has_a_class == (version.minor >= 26)
        say: From 1.26 the class is filled in afterwards.
      - record: {class is filled in later: has_a_class}

  - name: create-it-again
    title: Created again, the claim gets the default on every version
    role: fix
    steps:
      - kubectl: replace --force -f ../../manifests/claim-before-default-class/claim.yaml
      - expect: has_a_class && claim.spec.storageClassName == usual
        say: The new claim has the default class.
