# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A second default StorageClass breaks claims, or silently takes them over
tags: [storage, upgrade]
level: intermediate
highlight: [storageclass.kubernetes.io/is-default-class, storageClassName]
symptoms:
  - default StorageClasses were found
keywords: >-
  more than one, multiple default storage classes; persistentvolumeclaims is forbidden; PVC got the wrong
  storage class; sc gp2 gp3 ebs longhorn local path k3s nfs ceph rook csi provisioner storageclassname
  isdefaultclass internal duplicate both unexpected ambiguous picked eks
about: |
  A storage driver's installer marks its class as the default, and the cluster has one already.
  Nothing objects, because the mark is only an annotation.

  The trouble comes with the next claim that names no class. Until 1.25 the API server refuses it,
  in every namespace. From 1.26 it takes the newest default instead: the error is gone, and volumes
  now land on storage that nobody chose for them.

  Name the class in each claim, or take the mark off all classes but one.
sources: [https://github.com/kubernetes/kubernetes/issues/34549]
needs: {alone: true}
watch:
  classes: storageclasses
define:
  defaults: >-
    classes.filter(c, c.metadata.?annotations[?'storageclass.kubernetes.io/is-default-class'].orValue('') == 'true')
    .map(c, c.metadata.name)
  gets_the_usual_class: claim.code == 0 && claim.stdout == usual

setup:
  - eventually: size(defaults) == 1
    say: The cluster has one default class.
  - let: {usual: "defaults[0]"}
  - kubectl: apply -f ../../manifests/two-default-classes/class.yaml
    say: The default class is ${{ usual }}. Now an installer brings a second one.
  # Admission reads the classes from a cache. A dry run passes through it, and provisions nothing.
  - &try-a-claim
    kubectl: create -f ../../manifests/two-default-classes/claim.yaml --dry-run=server -o jsonpath={.spec.storageClassName}
    may-fail: true
    until: result.stdout == 'vendor-ssd' || result.stderr.contains('2 default StorageClasses')
    say: A dry run shows that the API server has noticed the change.

cleanup:
  - kubectl: delete -f ../../manifests/two-default-classes/class.yaml --ignore-not-found

cases:
  - name: claim-without-a-class
    title: The claim is refused until 1.25, and gets the newest default from 1.26
    role: pitfall
    steps:
      - kubectl: create -f ../../manifests/two-default-classes/claim.yaml -o jsonpath={.spec.storageClassName}
        may-fail: true
        as: claim
        ask: Which class does a claim get that names none?
      - record:
          claim without a class: "claim.code != 0 ? 'refused' : claim.stdout == usual ? 'older default' : 'newer default'"
      - expect: "!gets_the_usual_class"
        say: The claim does not get ${{ usual }}, as it would have before.
      - expect: >-
          version.minor < 26
          ? claim.stderr.contains('2 default StorageClasses were found')
          : claim.stdout == 'vendor-ssd'
        say: Until 1.25 it is refused. From 1.26 it gets the newcomer's class.

  - name: name-the-class
    title: A claim that names its class is not affected
    role: fix
    steps:
      - kubectl: create -f - --dry-run=server -o jsonpath={.spec.storageClassName}
        stdin-file: ../../manifests/two-default-classes/claim-with-class.yaml
        replace: {standard: "${{ usual }}"}
        as: claim
      - expect: size(defaults) == 2 && gets_the_usual_class
        say: There are still two defaults, and the claim gets the class that it names.

  - name: keep-one-default
    title: With the mark taken off, claims get the usual class again
    role: fix
    steps:
      - kubectl: annotate storageclass vendor-ssd storageclass.kubernetes.io/is-default-class-
      - <<: *try-a-claim
        until: result.code == 0 && result.stdout != 'vendor-ssd'
        as: claim
      - expect: gets_the_usual_class
        say: A claim without a class gets ${{ usual }} again.
