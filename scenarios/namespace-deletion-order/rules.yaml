detect:
  - name: pod-finalizer
    severity: warning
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
