# yaml-language-server: $schema=../docs/scenario.schema.json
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
  stdin-file: ../manifests/configmap-too-large/dashboard.yaml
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

detect:
  - name: annotation
    severity: warning
    pitfall: client-side-apply
    mended-by: server-side-apply
    define: &size
      text: "object.kind == 'Secret' ? object.stringData : object.data"
      encoded: "object.kind == 'Secret' ? object.data : object.binaryData"
      data_bytes: >-
        text.map(k, size(bytes(string(text[k])))).sum()
        + encoded.filter(k, !(k in text)).map(k, size(base64.decode(encoded[k]))).sum()
    when: >-
      source.bytes > 262144 && !(object.kind in ['ConfigMap', 'Secret'] && data_bytes > 1048576)
      && !object.metadata.annotations[?'argocd.argoproj.io/sync-options'].orValue('')
      .matches('(ServerSideApply|Replace)=true')
    # Helm keeps no copy in an annotation.
    note-when: source.from == 'helm' || object.metadata.labels['app.kubernetes.io/managed-by'] == 'Helm'
    message: >-
      `${{ object.metadata.name }}` takes ${{ source.bytes / 1024 }} KiB. If it goes through a client-side
      `kubectl apply`, it is refused: kubectl's copy of it passes the limit of 256 KiB on annotations.
    fix: Use `kubectl apply --server-side`.
    proof:
      watch:
        stored: ${{ kind }}/${{ name }}
      may-stay-empty: [stored]
      pitfall:
        - kubectl: apply -f ${{ manifest }}
          fails: "metadata.annotations: Too long"
          say: kubectl apply is refused, because the annotations are too long.
      fix:
        - kubectl: apply --server-side -f ${{ manifest }}
        - expect: stored != null
          say: With --server-side, it is stored.

  - name: data
    severity: error
    pitfall: over-one-mebibyte
    mended-by: server-side-apply
    kinds: [ConfigMap, Secret]
    define: *size
    when: source.bytes > 1048576 && data_bytes > 1048576
    message: >-
      `${{ object.metadata.name }}` holds ${{ (data_bytes + 1023) / 1024 }} KiB, and the limit is 1024. The API server
      refuses it, however it is applied.
    fix: Split it into several, or put the files in an image or on a volume.
