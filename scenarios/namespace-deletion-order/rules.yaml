# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: pod-finalizer
    severity: note
    versions: ">=1.33"
    pitfall: pod-with-a-finalizer
    mended-by: clear-the-finalizer
    kinds: Workload
    define:
      # Kubernetes removes its own.
      foreign: >-
        pod.metadata.finalizers.filter(f, !(f in ['batch.kubernetes.io/job-tracking', 'foregroundDeletion', 'orphan']))
    when: size(foreign) > 0
    at: pod.metadata.finalizers
    message: >-
      The pods of `${{ object.metadata.name }}` have the finalizer `${{ foreign[0] }}`. If nothing removes it when
      their namespace is deleted, from 1.33 everything else in that namespace stays too.
    fix: Remove the finalizer, or run the controller that owns it in another namespace.
    patch:
      pod.metadata.finalizers: null

near-misses:
  - title: a finalizer in a template
    objects:
      - &app
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: app}
        spec: {template: {metadata: {finalizers: [example.com/hold]}, spec: &spec {containers: [{name: a}]}}}
    finds: [pod-finalizer note app]
  - title: 1.32 deletes the rest
    k8s: "1.32"
    objects: [*app]
    finds: []
  - title: the finalizer is the Deployment's
    objects: [{<<: *app, metadata: {name: app, finalizers: [example.com/hold]}, spec: {template: {spec: *spec}}}]
    finds: []
  - title: the Job controller's own
    objects:
      - {apiVersion: v1, kind: Pod, metadata: {name: a, finalizers: [batch.kubernetes.io/job-tracking]}, spec: *spec}
    finds: []
