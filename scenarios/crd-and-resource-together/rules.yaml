# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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

near-misses:
  - title: a definition alone
    objects:
      - &definition
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: queues.example.com}
        spec: {group: example.com, names: {kind: Queue}}
    finds: []
  - title: with an object in some namespace
    objects: [*definition, &queue {apiVersion: example.com/v1, kind: Queue, metadata: {name: mail, namespace: shop}}]
    finds: [one-apply note queues.example.com]
  - title: with one of another group
    objects: [*definition, {<<: *queue, apiVersion: example.org/v1}]
    finds: []
