# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A StatefulSet's volume size cannot be changed in its manifest
tags: [storage, workloads, apply]
level: intermediate
highlight: [storage]
symptoms:
  - "Forbidden: updates to statefulset spec for fields other than"
keywords: >-
  give a statefulset bigger disks; resize, grow, expand, enlarge storage; change storage class; rejected;
  cannot patch StatefulSet; sts pvc persistence capacity allowvolumeexpansion storageclassname ordinals
  updatestrategy minreadyseconds persistentvolumeclaimretentionpolicy helm argocd bitnami postgres kafka
  elasticsearch prometheus full space bump larger
about: |
  **What you see.** The disk is filling up, so you increase the storage in `volumeClaimTemplates`. The
  update is forbidden, and takes the rest of the release with it. A chart that puts its version among
  the template's labels fails so at every upgrade.

  **Why.** The claim templates of a StatefulSet are immutable. They are used once, to create each claim,
  and the controller never resizes or updates a claim that exists.

  **What to do.** Delete the StatefulSet with `--cascade=orphan`, which leaves its pods, and create it
  from the new manifest. That serves future claims. Expand each existing PersistentVolumeClaim by hand,
  if its class allows that.
sources:
  - https://github.com/kubernetes/kubernetes/issues/68737

needs: {pod-security: baseline}
within: 3m
watch:
  db: statefulset/db
  pod: pod/db-0
  claim: persistentvolumeclaim/data-db-0
define:
  template_grew: quantity(db.spec.volumeClaimTemplates[0].spec.resources.requests.storage) == quantity('2Gi')

x-steps:
  - &create-again
    steps:
      - kubectl: delete statefulset db --cascade=orphan
        say: The StatefulSet goes, and its pod and its claim stay.
      - kubectl: apply -f ../manifests/statefulset-claim-template-immutable/larger.yaml
      - eventually: pod.metadata.ownerReferences[0].uid == db.metadata.uid
        say: The new StatefulSet adopts the pod.

setup:
  - kubectl: apply -f ../manifests/statefulset-claim-template-immutable/statefulset.yaml
  - eventually: pod != null && claim != null
    say: The StatefulSet has made a pod, and a claim of 1Gi.
  - let: {uid: pod.metadata.uid}

cases:
  - name: update-refused
    title: A larger size is refused
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/statefulset-claim-template-immutable/larger.yaml
        fails: updates to statefulset spec .* are forbidden|volumeClaimTemplates.* immutable
        ask: The manifest now asks for 2Gi. Does the volume grow?
      - expect: "!template_grew"
        say: Not even the template does.

  - name: orphan-and-create
    title: A new StatefulSet takes over the same pod
    role: fix
    steps:
      - *create-again
      - expect: template_grew && pod.metadata.uid == uid && !terminating(pod)
        say: The template asks for 2Gi, and the pod was not touched.

  - name: old-claim-stays-small
    title: The existing claim keeps its size
    role: caveat
    steps:
      - *create-again
      - expect: template_grew && quantity(claim.spec.resources.requests.storage) == quantity('1Gi')
        say: The claim still asks for 1Gi. It has to be edited by hand.

detect:
  - name: changed
    severity: error
    pitfall: update-refused
    mended-by: orphan-and-create
    kinds: StatefulSet
    define:
      # The new templates and the old ones, as the API server compares them.
      both: >-
        [object, oldObject].map(o, o.spec.volumeClaimTemplates.map(t, {
        'name': t.?metadata.?name.orValue(''),
        'labels': t.?metadata.?labels.orValue({}),
        'annotations': t.?metadata.?annotations.orValue({}),
        'size': quantity(string(t.?spec.?resources.?requests.?storage.orValue(0))),
        'accessModes': t.?spec.?accessModes.orValue([]),
        'storageClassName': [t.?spec.?storageClassName].unwrapOpt(),
        'volumeMode': t.?spec.?volumeMode.orValue('Filesystem'),
        'selector': t.?spec.?selector.orValue({}),
        'dataSource': t.?spec.?dataSource.orValue({})}))
      changes: >-
        size(both[0]) != size(both[1]) ? ['number']
        : both[0].transformList(i, t, t.filter(k, t[k] != both[1][i][k])).flatten().distinct().sort()
    when: >-
      object.spec.volumeClaimTemplates != oldObject.spec.volumeClaimTemplates && size(changes) > 0
      && has(object.pod) && !('helm.sh/hook' in object.metadata.annotations)
    at: object.spec.volumeClaimTemplates
    message: >-
      The claim templates of `${{ object.metadata.name }}` change in their ${{ changes.join(' and ') }}. They are
      immutable, so the API server refuses the whole update.
    fix: >-
      Leave them as they were, or first run `kubectl delete statefulset ${{ object.metadata.name }} --cascade=orphan`.
      The claims that exist stay as they are either way.
    proof:
      vars:
        stand_in_has_the_change: sets.intersects(changes, ['number', 'name', 'labels', 'size', 'accessModes'])
      # The other immutable fields would be refused in the same words.
      change:
        object.spec.replicas: 1
        object.spec.selector: {matchLabels: {app: stand-in}}
        pod.metadata.labels: {app: stand-in}
        object.spec.serviceName: stand-in
        object.spec.podManagementPolicy: null
        object.spec.updateStrategy: {type: OnDelete}
      watch:
        workload: statefulset/${{ name }}
        pods: pods
      setup:
        - expect: stand_in_has_the_change
        - kubectl: apply -f ${{ old }}
      pitfall:
        - kubectl: apply -f ${{ manifest }}
          fails: updates to statefulset spec .* are forbidden|volumeClaimTemplates.* immutable
          say: The API server refuses the update.
      fix:
        - eventually: size(pods) == 1
        - let: {first: "pods[0].metadata.uid"}
        - kubectl: delete ${{ target }} --cascade=orphan
        - kubectl: apply -f ${{ manifest }}
        - eventually: >-
            pods.exists(p, p.metadata.uid == first && p.metadata.ownerReferences[0].uid == workload.metadata.uid)
          say: Deleted with `--cascade=orphan` and created again, it has the new templates and the same pod.
