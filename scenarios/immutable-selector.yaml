# yaml-language-server: $schema=../docs/scenario.schema.json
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
  - kubectl: apply -f ../manifests/immutable-selector/before.yaml
  - let: {uid: web.metadata.uid}

cases:
  - name: update-refused
    title: The whole update is refused
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/immutable-selector/in-the-selector.yaml
        fails: spec.selector.*field is immutable
        ask: The label team is added to the pods and to the selector. Does that apply?
      - expect: "!labelled"
        say: No, and neither does the rest of the change.

  - name: template-only
    title: The label goes on the pods alone
    role: fix
    steps:
      - kubectl: apply -f ../manifests/immutable-selector/in-the-template.yaml
      - expect: labelled && web.metadata.uid == uid
        say: The same Deployment rolls out pods with the label.

  - name: create-again
    title: A new Deployment can have the new selector
    role: fix
    steps:
      - kubectl: replace --force -f ../manifests/immutable-selector/in-the-selector.yaml
      - expect: labelled && web.metadata.uid != uid
        say: It is another object, and the old one's pods are deleted.

detect:
  - name: changed
    severity: error
    pitfall: update-refused
    mended-by: [template-only, create-again]
    kinds: [Deployment, StatefulSet, DaemonSet, ReplicaSet]
    define:
      now: object.spec.selector.?matchLabels.orValue({})
      before: oldObject.spec.selector.?matchLabels.orValue({})
      keys: >-
        (now.map(k, k) + before.map(k, k)).distinct()
        .filter(k, !(k in now && k in before && now[k] == before[k])).sort()
      # Helm, Argo CD or Flux is told to delete it and create it again.
      recreated: >-
        object.metadata.annotations.exists(k, v, k in ['helm.sh/hook', 'argocd.argoproj.io/hook']
        || (k == 'argocd.argoproj.io/sync-options' && v.contains('Force=true'))
        || (k == 'kustomize.toolkit.fluxcd.io/force' && v in ['enabled', 'Enabled']))
    when: >-
      object.spec.selector != oldObject.spec.selector && object.apiVersion == 'apps/v1' && !recreated
      && (size(keys) > 0
      || object.spec.selector.?matchExpressions.orValue([]) != oldObject.spec.selector.?matchExpressions.orValue([]))
    at: object.spec.selector
    message: >-
      The selector of `${{ object.metadata.name }}` changes in
      `${{ size(keys) > 0 ? keys.join('`, `') : 'matchExpressions' }}`. It is immutable, so the API server refuses the
      whole update.
    fix: >-
      Keep the old selector, and its labels on the pods. If it must change, delete the ${{ object.kind }} and create it
      again, which stops its pods.
    patch:
      object.spec.selector: ${{ oldObject.spec.selector }}
      pod.metadata.labels: >-
        ${{ (pod.metadata.labels.map(k, k) + before.map(k, k)).distinct()
        .transformMapEntry(i, k, {k: k in before ? before[k] : pod.metadata.labels[k]}) }}
    proof:
      # A StatefulSet's other immutable fields would be refused in the same words.
      change:
        object.spec.volumeClaimTemplates: null
        object.spec.podManagementPolicy: null
        object.spec.serviceName: null
      setup:
        - kubectl: apply -f ${{ old }} -o jsonpath={.metadata.uid}
          as: created
      pitfall:
        - kubectl: apply -f ${{ manifest }}
          fails: (?s)spec.selector.*immutable|updates to statefulset spec .* are forbidden
          say: The API server refuses the update.
      fix:
        - kubectl: apply -f ${{ manifest }} -o jsonpath={.metadata.uid}
          as: updated
        - expect: updated.stdout == created.stdout
          say: With the old selector, the same object is updated.
