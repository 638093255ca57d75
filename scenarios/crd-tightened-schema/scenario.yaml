# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Before 1.30, a stricter CRD schema freezes the objects that break it
tags: [apply, upgrade]
level: advanced
highlight: [size]
symptoms:
  - in body should be less than or equal to
keywords: >-
  existing custom resources fail validation after a CRD update; new required field, pattern, enum or maximum;
  cannot patch status, remove finalizer or delete; Required value, Unsupported value; openapiv3schema openapi
  cr crs cel maxlength minlength minimum constraint supported match reconcile reconciler terminating stuck
  edit kubebuilder unrelated legacy rejected annotate
about: |
  **What you see.** After an operator's upgrade, an old custom resource cannot be updated at all. A new
  label, or the removal of a finalizer, is refused as invalid, over a field that you did not touch.

  **Why.** Stored objects are not checked when their CustomResourceDefinition changes, but each update
  validates the whole object against the new schema. From 1.30, validation ratcheting lets an invalid
  field pass as long as it is unchanged.

  **What to do.** Mend the existing objects before you tighten the validation, or put the stricter
  schema in a new version of the API.
sources:
  - https://github.com/kubernetes/enhancements/blob/04e33ce7a6a091db085435507d806f3cebc8af91/keps/sig-api-machinery/4008-crd-ratcheting/README.md
  - https://github.com/kubernetes/website/blob/02e08b9e976867e902064749a19094ad1b36c362/content/en/docs/reference/command-line-tools-reference/feature-gates/CRDValidationRatcheting.md

needs: {alone: true}
within: 3m
watch:
  crd: customresourcedefinition/pools.lore.example.com
define:
  can_be_labelled: labelled.code == 0

x-steps:
  - &tighten
    steps:
      - kubectl: apply -f ../../manifests/crd-tightened-schema/strict-crd.yaml
      - kubectl: create -f - --dry-run=server
        stdin-file: ../../manifests/crd-tightened-schema/pool.yaml
        replace: {"name: main": "name: trial"}
        may-fail: true
        until: result.stderr.contains('less than or equal to 10')
        say: The new schema allows a size of at most 10.
      - kubectl: label pools.lore.example.com main team=shop
        may-fail: true
        as: labelled
        ask: We only add a label. Is that allowed?

setup:
  - kubectl: apply -f ../../manifests/crd-tightened-schema/crd.yaml
  - eventually: condition(crd, 'Established')
  - kubectl: api-resources --api-group=lore.example.com
    until: result.stdout.contains('pools')
  - kubectl: apply -f ../../manifests/crd-tightened-schema/pool.yaml
    say: A pool of size 50 is valid today.

cleanup:
  - kubectl: delete -f ../../manifests/crd-tightened-schema/crd.yaml --ignore-not-found

cases:
  - name: label-refused
    title: Not even a label can be added
    role: pitfall
    versions: "<1.30"
    steps:
      - *tighten
      - expect: "!can_be_labelled && labelled.stderr.contains('spec.size')"
        say: No, because of the size.

  - name: by-version
    title: An unchanged field passes from 1.30
    steps:
      - *tighten
      - record: {old object can be updated: can_be_labelled}
      - expect: can_be_labelled == (version.minor >= 30)
        say: It is from 1.30.

  - name: mend-first
    title: An object that was mended first stays writable
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/crd-tightened-schema/small-pool.yaml
      - *tighten
      - expect: can_be_labelled
        say: It is.
