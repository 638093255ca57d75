# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: One apply with a CRD and an object of its kind fails the first time
tags: [apply]
level: intermediate
highlight: [CustomResourceDefinition, Queue]
symptoms:
  - no matches for kind
  - ensure CRDs are installed first
keywords: >-
  unable to recognize; resource mapping not found; custom resource and its definition in one file, kustomize
  or chart; have to apply twice, works on the second try; race, order; restmapper restmapping
  kubernetes_manifest terraform helm helmfile argocd bootstrap rerun retry attempt clusterissuer certificate
  servicemonitor bundle registered build objects initial succeeds groupversionkind
about: |
  **What you see.** Installing an operator with its custom resources fails on a fresh cluster: a
  resource mapping is not found. You run the same command a second time, and it works.

  **Why.** kubectl looks up the type of every object before it creates any. The CustomResourceDefinition
  is created, but by then its kind was found missing. The order in the file makes no difference.

  **What to do.** Apply the CRDs by themselves, wait until they are established, as with `kubectl wait
  --for=condition=Established`, and then apply the rest.
sources:
  - https://github.com/kubernetes/kubectl/issues/1179

needs: {alone: true}
within: 3m
watch:
  crd: customresourcedefinition/queues.lore.example.com
define:
  installed: applied.code == 0

x-steps:
  - &served
    steps:
      - eventually: condition(crd, 'Established')
      - kubectl: api-resources --api-group=lore.example.com
        until: result.stdout.contains('queues')
        say: The API server now serves the new kind.

cleanup:
  - kubectl: delete -f ../../manifests/crd-and-resource-together/crd.yaml --ignore-not-found

cases:
  - name: fails-once
    title: The first apply fails, and the second works
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/crd-and-resource-together/together.yaml
        may-fail: true
        as: applied
        ask: The CRD comes first in the file. Is its object created?
      - expect: "!installed && applied.stderr.contains('no matches for kind')"
        say: No. Only the CRD is.
      - *served
      - kubectl: apply -f ../../manifests/crd-and-resource-together/together.yaml
        say: The same command now succeeds.

  - name: crd-first
    title: In two steps it works the first time
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/crd-and-resource-together/crd.yaml
      - *served
      - kubectl: apply -f ../../manifests/crd-and-resource-together/queue.yaml
        may-fail: true
        as: applied
      - expect: installed
        say: The object is created.
