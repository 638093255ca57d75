detect:
  - name: one-apply
    # The files do not say whether they are applied in one command, nor whether the cluster has the CRD already.
    severity: note
    pitfall: fails-once
    mended-by: crd-first
    kinds: CustomResourceDefinition
    when: source.from != 'cluster' && size(everywhere[object.spec.names.kind + '.' + object.spec.group]) > 0
    message: >-
      These manifests define the kind ${{ object.spec.names.kind }} and hold an object of it. On a cluster without the
      definition, one apply of both fails with "no matches for kind".
    fix: Apply the definition first, and wait until it is established. In a chart, move it to `crds/`.
