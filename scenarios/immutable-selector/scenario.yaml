# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A new label in a Deployment's selector stops the upgrade
tags: [workloads, apply]
level: beginner
highlight: [matchLabels, labels]
symptoms:
  - "spec.selector: Invalid value"
  - field is immutable
keywords: >-
  UPGRADE FAILED cannot patch Deployment; LabelSelector MatchLabels; changed or renamed labels are rejected;
  commonLabels; labelselectorrequirement matchexpressions kustomize argocd sync helmrelease flux bumped
  relabel includeselectors selectorlabels instance nameoverride component modify edited recreate apps
  syncfailed
about: |
  **What you see.** You add or rename a label, or take a new version of a chart, and `kubectl apply` or
  `helm upgrade` fails: the Deployment is invalid, because its `matchLabels` have changed. A fresh
  install of the same files works.

  **Why.** The selector is how a Deployment, a StatefulSet or a DaemonSet knows its pods, and it cannot
  be changed. Tools that add common labels put them in the selector too, and a version label there
  breaks every release.

  **What to do.** Keep the selector to labels that never change, and put the others only in the pod
  template. If it must change, delete the object and create it again, which stops its pods.
sources:
  - https://github.com/kubernetes/kubernetes/issues/26202
  - https://github.com/jetstack/version-checker/issues/140

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
define:
  labelled: "'team' in web.spec.template.metadata.labels"

setup:
  - kubectl: apply -f ../../manifests/immutable-selector/before.yaml
  - let: {uid: web.metadata.uid}

cases:
  - name: update-refused
    title: The whole update is refused
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/immutable-selector/in-the-selector.yaml
        fails: spec.selector.*field is immutable
        ask: The label team is added to the pods and to the selector. Does that apply?
      - expect: "!labelled"
        say: No, and neither does the rest of the change.

  - name: template-only
    title: The label goes on the pods alone
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/immutable-selector/in-the-template.yaml
      - expect: labelled && web.metadata.uid == uid
        say: The same Deployment rolls out pods with the label.

  - name: create-again
    title: A new Deployment can have the new selector
    role: fix
    steps:
      - kubectl: replace --force -f ../../manifests/immutable-selector/in-the-selector.yaml
      - expect: labelled && web.metadata.uid != uid
        say: It is another object, and the old one's pods are deleted.
