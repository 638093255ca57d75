# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A retained volume does not bind to a new claim, even of the same name
tags: [storage]
level: intermediate
highlight: [persistentVolumeReclaimPolicy, volumeName]
symptoms:
  - already bound to a different claim
  - Released
keywords: >-
  PV status Released, reclaim policy Retain; reuse, reattach or recover a volume after deleting and recreating
  the PVC; new claim pending; FailedBinding; accidentally restore rebind reclaimpolicy
  persistentvolumereclaimpolicy volumename existing static nfs ebs lost unbound reinstall helm namespace
  orphaned rescue mistake previous
about: |
  **What you see.** A claim was deleted, and thanks to `Retain` the data is safe. You create the claim
  again to reuse the disk, and it stays Pending. The PersistentVolume (PV) is `Released`, and never
  becomes Available.

  **Why.** The volume's `claimRef` still holds the UID of the deleted PersistentVolumeClaim (PVC). A new
  claim has another UID, so the controller takes it for a stranger, from whom the data must be kept.

  **What to do.** Remove `uid` from the volume's `claimRef`. The name that stays there reserves the
  volume for your claim, which removing the whole `claimRef` would not.
sources:
  - https://github.com/kubernetes-csi/csi-driver-smb/issues/821
  - https://github.com/kubernetes/kubernetes/issues/135387

needs: {alone: true}
within: 3m
watch:
  volume: persistentvolume/archive
  claim: persistentvolumeclaim/data
  warnings: events --field-selector type=Warning
define:
  bound: claim.status.phase == 'Bound'

setup:
  - kubectl: apply -f ../../manifests/released-volume-never-rebinds/volume.yaml -f ../../manifests/released-volume-never-rebinds/claim.yaml
  - eventually: bound
    say: A claim is bound to a volume that is to be retained.
  - kubectl: delete -f ../../manifests/released-volume-never-rebinds/claim.yaml
  - eventually: volume.status.phase == 'Released'
    say: The claim is deleted, and the volume stays.
  - kubectl: apply -f ../../manifests/released-volume-never-rebinds/claim.yaml
    say: We create the same claim again.

cleanup:
  - kubectl: delete -f ../../manifests/released-volume-never-rebinds/claim.yaml -f ../../manifests/released-volume-never-rebinds/volume.yaml --ignore-not-found

cases:
  - name: stays-pending
    title: The new claim is turned away
    role: pitfall
    steps:
      - eventually: warnings.exists(e, e.message.contains('already bound to a different claim'))
        ask: It has the same name, and names the volume. Does it bind?
      - expect: "!bound && volume.spec.claimRef.uid != claim.metadata.uid"
        say: No. The volume still points to the deleted claim's UID.

  - name: remove-the-uid
    title: Without the old UID, the volume binds again
    role: fix
    steps:
      - kubectl: patch persistentvolume archive --type=json -p '[{"op":"remove","path":"/spec/claimRef/uid"}]'
      - eventually: bound
        say: The claim is bound to the old volume.
