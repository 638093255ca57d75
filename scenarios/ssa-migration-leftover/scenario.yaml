# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: After a move to server-side apply, a field that you delete stays in the object
tags: [apply, upgrade]
level: advanced
highlight: [debug]
keywords: >-
  removed key, field or label is still there, lingers, is not pruned; kubectl-client-side-apply,
  before-first-apply; field ownership; serversideapply argocd flux fieldmanager fieldsv1 conflicts force stale
  persists remains orphaned ghost annotation migrated adopted drift gitops csa unremovable
about: |
  **What you see.** You remove a key, a label or an environment variable from a manifest and apply it
  with `--server-side`. The apply succeeds, and the field is still there. It happens only to objects
  that are older than your switch to server-side apply.

  **Why.** The server removes a field only when no manager owns it. Whatever made the object is still
  listed in `managedFields` as an owner of all that it wrote. From 1.26 kubectl takes over the fields of
  client-side apply, but not those of `kubectl create`, Helm or another tool.

  **What to do.** Once you have applied server-side, remove the old field manager's entry from
  `metadata.managedFields`.
sources:
  - https://github.com/kubernetes/kubernetes/issues/99003
  - https://github.com/kubernetes/kubernetes/pull/112905

within: 3m
watch:
  settings: configmap/settings
define:
  left_over: "'debug' in settings.data"

x-steps:
  - &switch
    kubectl: apply --server-side -f ../../manifests/ssa-migration-leftover/with-debug.yaml
    say: We move to server-side apply, with the same manifest.
  - &remove-the-key
    kubectl: apply --server-side -f ../../manifests/ssa-migration-leftover/without-debug.yaml
    ask: The key debug has left the manifest. Does it leave the ConfigMap?

cases:
  - name: field-stays
    title: The object's creator still owns the field
    role: pitfall
    steps:
      - kubectl: create -f ../../manifests/ssa-migration-leftover/with-debug.yaml
      - *switch
      - *remove-the-key
      - expect: left_over
        say: No. kubectl create still owns it.

  - name: after-client-side-apply
    title: After client-side apply it stays until kubectl 1.25
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/ssa-migration-leftover/with-debug.yaml
      - *switch
      - *remove-the-key
      - record: {field is left over: left_over}
      - expect: left_over == (kubectl.minor < 26)
        say: It does from kubectl 1.26, which takes over its own earlier fields.

  - name: remove-the-old-manager
    title: Without the old manager, the field goes
    role: fix
    steps:
      - kubectl: create -f ../../manifests/ssa-migration-leftover/with-debug.yaml
      - *switch
      - kubectl: get configmap settings -o jsonpath={.metadata.managedFields[*].manager}
        as: managers
      - let: {old: "managers.stdout.split(' ').indexOf('kubectl-create')"}
      - kubectl: patch configmap settings --type=json -p '[{"op":"remove","path":"/metadata/managedFields/${{ old }}"}]'
        say: Now server-side apply is the only owner.
      - *remove-the-key
      - expect: "!left_over"
        say: It does.
