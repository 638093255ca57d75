# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: kubectl apply refuses a ConfigMap that is far below the size limit
tags: [apply, config]
level: intermediate
highlight: [panels]
symptoms:
  - "metadata.annotations: Too long"
keywords: >-
  must have at most 262144 bytes; may not be more than; last-applied-configuration; big CRD, file or Grafana
  dashboard is invalid; size; customresourcedefinition 256kb 256kib characters huge exceeds oversized argocd
  sync prometheus prometheuses coreos monitoring stack operator json serversideapply kb maximum install
about: |
  A ConfigMap may hold 1 MiB. Yet applying one of 300 KiB, say a dashboard, fails with
  `metadata.annotations: Too long`, though the manifest has no annotations.

  Client-side apply stores a copy of the whole manifest in an annotation, to compare with next
  time, and an object's annotations are limited to 256 KiB in all. Large CustomResourceDefinitions
  fail in the same way.

  Use `kubectl apply --server-side`, which keeps track of fields without a copy of their values.
  The limit of 1 MiB on the data remains.
sources: [https://github.com/kubernetes/kubectl/issues/712]
vars: {kib: 300}
watch:
  dashboard: configmap/dashboard
define:
  one_kib: lists.range(64).map(i, '0123456789abcdef').join()
  stored: dashboard != null && size(dashboard.data.panels) == kib * 1024

x-manifest: &large-manifest
  stdin-file: ../../manifests/configmap-too-large/dashboard.yaml
  replace:
    PANELS: ${{ lists.range(kib).map(i, one_kib).join() }}

cases:
  - name: client-side-apply
    title: 300 KiB of data overflows the annotations
    role: pitfall
    may-stay-empty: [dashboard]
    steps:
      - kubectl: apply -f -
        <<: *large-manifest
        fails: "metadata.annotations: Too long.* 262144"
        ask: The limit is 1024 KiB, and this ConfigMap holds ${{ kib }}. Will it apply?
        say: kubectl's own copy of the manifest is too long for an annotation.
      - expect: "!stored"
        say: The ConfigMap was not stored.

  - name: server-side-apply
    title: Server-side apply needs no annotation
    role: fix
    steps:
      - kubectl: apply --server-side -f -
        <<: *large-manifest
        say: The same manifest, merged by the API server.
      - expect: stored && !has(dashboard.metadata.annotations)
        say: All ${{ kib }} KiB are stored, with no annotation.

  - name: over-one-mebibyte
    title: Above 1 MiB, server-side apply is refused too
    role: caveat
    vars: {kib: 1025}
    may-stay-empty: [dashboard]
    steps:
      - kubectl: apply --server-side -f -
        <<: *large-manifest
        fails: Too long.* 1048576
        say: This limit is on the data itself.
      - expect: "!stored"
        say: The ConfigMap was not stored.
