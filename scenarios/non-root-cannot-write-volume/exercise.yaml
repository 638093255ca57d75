# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: A new application never gets ready
task: |
  `notes` worked in its trial, without a persistent disk. Now it has one, and its pod never gets ready. Make
  it ready. It must keep its data on the claim `data`, at `/data`, and its container must not run as root.
hints:
  - Read the pod's log.
  - Compare `id` and `ls -ld /data` in the pod.
  - A new disk belongs to root. A field of the pod's `securityContext` has the kubelet give it to a group.
watch:
  notes: deployment/notes
  pods: pods -l app=notes
define:
  started: >-
    notes.status.observedGeneration == notes.metadata.generation
    && notes.status.updatedReplicas == notes.spec.replicas && size(pods) == notes.spec.replicas
    && pods.all(p, running(p) && !terminating(p))
  template: notes.spec.template.spec
steps:
  - disk: {size: 1Gi}
    as: disk
  - kubectl: apply -f -
    stdin-file: ../../manifests/non-root-cannot-write-volume/claim.yaml
    replace: {"storageClassName: standard": "storageClassName: ${{ disk.storage_class }}"}
  - kubectl: apply -f ../../manifests/non-root-cannot-write-volume/exercise/notes.yaml
  - eventually: started
  - kubectl: logs deployment/notes
    until: result.stdout.contains('Permission denied')
  - expect: "!ready(pods[0])"
within: 3m
solved:
  - expect: notes != null && notes.spec.replicas > 0
    say: The Deployment `notes` asks for a pod.
  - expect: >-
      template.?volumes.orValue([]).exists(v, v.?persistentVolumeClaim.claimName.orValue('') == 'data'
      && template.containers[0].?volumeMounts.orValue([]).exists(m, m.name == v.name && m.mountPath == '/data'))
    say: The claim `data` is mounted at `/data`.
  - eventually: started
    say: The pod is up to date, and runs.
  - kubectl: exec ${{ pods[0].metadata.name }} -- sh -c 'id -u; mkdir -p /data/db && touch /data/db/lock'
    may-fail: true
    as: attempt
    say: The container is asked to do its work.
  - expect: attempt.code == 0
    say: The application can start.
  - expect: attempt.stdout.trim() != '0'
    say: It does not run as root.
  - eventually: rolledOut(notes)
    within: 1m
    say: The pod is ready.
solution:
  - kubectl: patch deployment notes -p '{"spec":{"template":{"spec":{"securityContext":{"fsGroup":1000}}}}}'
    say: >-
      A new disk is writable only by root, and the container runs as user 1000. With `fsGroup`, the kubelet
      gives the volume to that group.
