# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A StatefulSet's claims outlive it, so a fresh install starts on the old data
tags: [storage, workloads]
level: intermediate
highlight: [volumeClaimTemplates, persistentVolumeClaimRetentionPolicy]
keywords: >-
  uninstalled and installed again, old records, data or password are still there; PVCs not deleted, orphaned,
  left over, remain; sts bitnami postgresql postgres mysql mariadb mongodb rabbitmq authentication denied
  credentials initdb skipping initialization wipe reset purge persists previous cost ebs scaledown
about: |
  **What you see.** You uninstall a database and reinstall it to start clean. It comes back with the old
  data, and rejects the new password that the chart has just generated. Or the disks of releases that
  were deleted long ago are still on the bill.

  **Why.** The PersistentVolumeClaims (PVCs) come from `volumeClaimTemplates`. They are in no manifest,
  so neither `kubectl delete` nor `helm uninstall` removes them, and by default the StatefulSet leaves
  them behind on purpose. A new one of the same name reuses them.

  **What to do.** Delete the claims by their label. From 1.27, `persistentVolumeClaimRetentionPolicy`
  with `whenDeleted: Delete` does it for you.
sources:
  - https://github.com/kubernetes/kubernetes/issues/55045
  - https://github.com/atlassian/data-center-helm-charts/pull/736

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/db-0
  claims: persistentvolumeclaims
define:
  old_claim_remains: claims.exists(c, c.metadata.uid == first)

x-steps:
  - &install
    kubectl: apply -f -
    stdin-file: ../../manifests/statefulset-claims-outlive/statefulset.yaml
    replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
  - &disk
    disk: {size: 1Gi}
    as: disk
  - &written
    steps:
      - eventually: running(pod)
      - kubectl: logs db-0
        until: result.stdout.contains('installed')
        say: The database has written to its volume.
      - let: {first: "claims[0].metadata.uid"}
  - &uninstall
    steps:
      - kubectl: delete statefulset db
      - eventually: pod == null
        say: The StatefulSet and its pod are gone.

cases:
  - name: old-data-returns
    title: The second install finds the first one's data
    role: pitfall
    steps:
      - *disk
      - *install
      - *written
      - *uninstall
      - *install
      - eventually: running(pod)
      - kubectl: logs db-0
        until: result.stdout == 'installed\ninstalled\n'
        ask: This is a new StatefulSet. Is its volume empty?
        say: No. It holds what the first one wrote.
      - expect: old_claim_remains
        say: It is the same claim.

  - name: delete-the-claims
    title: The claims are deleted by their label
    role: fix
    steps:
      - *disk
      - *install
      - *written
      - *uninstall
      - kubectl: delete persistentvolumeclaims --selector app=db
      - expect: "!old_claim_remains"
        say: Now nothing is left for a new install to find.

  - name: server-support
    title: The API server keeps a retention policy from 1.27
    steps:
      - kubectl: >-
          create -f ../../manifests/statefulset-claims-outlive/retention-policy.yaml --dry-run=server
          -o jsonpath={.spec.persistentVolumeClaimRetentionPolicy.whenDeleted}
        may-fail: true
        as: tried
      - record:
          retention policy: "tried.code != 0 ? 'refused' : tried.stdout == '' ? 'dropped' : 'kept'"
      - expect: tried.code == 0 || tried.stderr.contains('unknown field')
        say: If it is refused, then as an unknown field.
      - expect: (tried.stdout == 'Delete') == (version.minor >= 27)
        say: The field is kept from 1.27.

  - name: retention-policy
    title: With whenDeleted Delete, the claims go with the StatefulSet
    role: fix
    versions: ">=1.27"
    steps:
      - *disk
      - {<<: *install, stdin-file: ../../manifests/statefulset-claims-outlive/retention-policy.yaml}
      - *written
      - eventually: claims[0].metadata.ownerReferences[0].kind == 'StatefulSet'
        say: The StatefulSet owns its claim.
      - *uninstall
      - eventually: "!old_claim_remains"
        say: So is the claim.
