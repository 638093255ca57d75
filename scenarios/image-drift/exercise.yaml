# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: Two pods of one Deployment run different builds
task: |
  `cat /build` prints 41 in one pod of `shop` and 42 in the other, though nobody has deployed anything.
  Only build 41 has passed its tests; the ConfigMap `test-report` has the record. Make every pod run build 41,
  also those that are created later.

  If the pods are right, the check replaces them and looks again.
hints:
  - The pods have the same spec. Compare their statuses in `kubectl get pods -o yaml`.
  - The `imageID`s differ. A tag is looked up anew whenever a container starts, and it can be pushed twice.
  - An image can also be named as `NAME@sha256:...`, and that name never moves.
define:
  settled: rolledOut(deployment) && size(pods) == deployment.spec.replicas && pods.all(p, ready(p))
steps:
  - image: {push: "shop:2.4.0", files: {/build: "41\n"}}
    as: tested
  - kubectl: >-
      create configmap test-report --from-literal=build=41 --from-literal=result=passed
      --from-literal=artifact=${{ tested.digest }}
  # On one node, so that no node is left with build 41 under the tag.
  - kubectl: apply -f -
    stdin-file: ../../manifests/image-drift/deployment.yaml
    replace:
      "busybox:1.37": ${{ tested.ref }}
      "kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"
  - eventually: settled
    within: 3m
  - image: {push: "shop:2.4.0", files: {/build: "42\n"}}
  - kubectl: delete pod ${{ pods[0].metadata.name }}
    within: 3m
  - eventually: settled
    within: 3m
  - expect: drifted
within: 2m
solved:
  - expect: deployment != null && deployment.spec.replicas > 0
    say: The Deployment `shop` asks for a pod.
  - eventually: settled
    say: Every replica is up to date and ready.
  - expect: digests == [tested.digest]
    say: Every pod runs build 41.
  - let: {earlier: "pods.map(p, p.metadata.uid)"}
  - kubectl: delete pods --selector app=shop --wait=false
    say: The pods are deleted.
  - eventually: settled && !pods.exists(p, p.metadata.uid in earlier)
    say: Their successors are ready.
  - expect: digests == [tested.digest]
    say: They run build 41 too.
solution:
  - kubectl: set image deployment/shop shop=${{ tested.ref }}@${{ tested.digest }}
    say: >-
      Build 42 was pushed under the same tag, and a pod that was replaced pulled it. A digest names one
      build for ever. That of build 41 is in the test report, and in the older pod's `imageID`.
