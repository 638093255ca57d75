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
