# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: not-served
    severity: error
    pitfall: cronjob
    mended-by: cronjob-moved
    upgrades-from: "1.24"
    vars:
      # For each version: its kinds, the first minor without them, and their next version. From the page in `sources`.
      removals:
        extensions/v1beta1:
          - {kinds: [Deployment, DaemonSet, ReplicaSet], gone: 16, next: apps/v1}
          - {kinds: [NetworkPolicy], gone: 16, next: networking.k8s.io/v1}
          - {kinds: [PodSecurityPolicy], gone: 16, next: ""}
          - {kinds: [Ingress], gone: 22, next: networking.k8s.io/v1}
        apps/v1beta1:
          - {kinds: [Deployment, StatefulSet], gone: 16, next: apps/v1}
        apps/v1beta2:
          - {kinds: [Deployment, StatefulSet, DaemonSet, ReplicaSet], gone: 16, next: apps/v1}
        admissionregistration.k8s.io/v1beta1:
          - kinds: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
            gone: 22
            next: admissionregistration.k8s.io/v1
        apiextensions.k8s.io/v1beta1:
          - {kinds: [CustomResourceDefinition], gone: 22, next: apiextensions.k8s.io/v1}
        apiregistration.k8s.io/v1beta1:
          - {kinds: [APIService], gone: 22, next: apiregistration.k8s.io/v1}
        certificates.k8s.io/v1beta1:
          - {kinds: [CertificateSigningRequest], gone: 22, next: certificates.k8s.io/v1}
        coordination.k8s.io/v1beta1:
          - {kinds: [Lease], gone: 22, next: coordination.k8s.io/v1}
        networking.k8s.io/v1beta1:
          - {kinds: [Ingress, IngressClass], gone: 22, next: networking.k8s.io/v1}
        rbac.authorization.k8s.io/v1beta1:
          - {kinds: [Role, RoleBinding, ClusterRole, ClusterRoleBinding], gone: 22, next: rbac.authorization.k8s.io/v1}
        scheduling.k8s.io/v1beta1:
          - {kinds: [PriorityClass], gone: 22, next: scheduling.k8s.io/v1}
        storage.k8s.io/v1beta1:
          - {kinds: [CSIDriver, CSINode, StorageClass, VolumeAttachment], gone: 22, next: storage.k8s.io/v1}
          - {kinds: [CSIStorageCapacity], gone: 27, next: storage.k8s.io/v1}
        batch/v1beta1:
          - {kinds: [CronJob], gone: 25, next: batch/v1}
        discovery.k8s.io/v1beta1:
          - {kinds: [EndpointSlice], gone: 25, next: discovery.k8s.io/v1}
        node.k8s.io/v1beta1:
          - {kinds: [RuntimeClass], gone: 25, next: node.k8s.io/v1}
        policy/v1beta1:
          - {kinds: [PodDisruptionBudget], gone: 25, next: policy/v1}
          - {kinds: [PodSecurityPolicy], gone: 25, next: ""}
        autoscaling/v2beta1:
          - {kinds: [HorizontalPodAutoscaler], gone: 25, next: autoscaling/v2}
        autoscaling/v2beta2:
          - {kinds: [HorizontalPodAutoscaler], gone: 26, next: autoscaling/v2}
        flowcontrol.apiserver.k8s.io/v1beta1:
          - {kinds: [FlowSchema, PriorityLevelConfiguration], gone: 26, next: flowcontrol.apiserver.k8s.io/v1}
        flowcontrol.apiserver.k8s.io/v1beta2:
          - {kinds: [FlowSchema, PriorityLevelConfiguration], gone: 29, next: flowcontrol.apiserver.k8s.io/v1}
        flowcontrol.apiserver.k8s.io/v1beta3:
          - {kinds: [FlowSchema, PriorityLevelConfiguration], gone: 32, next: flowcontrol.apiserver.k8s.io/v1}
    define:
      # A cluster serves an object under the version asked for, and keeps the written one only in kubectl's note.
      api: written.apiVersion
      removal: vars.removals[api].filter(it, object.kind in it.kinds)[0]
    when: api.contains('beta') && version.minor >= removal.gone
    at: object.apiVersion
    message: >-
      From 1.${{ removal.gone }} on there is no ${{ object.kind }} in ${{ api }}, so applying
      `${{ object.metadata.name }}` fails with "no matches for kind".
    fix: >-
      ${{ removal.next == '' ? 'Remove it, and use Pod Security admission in its place.'
      : 'Move it to `' + removal.next + '`, where some fields may differ.' }}

near-misses:
  - title: a CronJob on the last version with its API
    k8s: "1.24"
    objects: [&job {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: shop}}]
    finds: []
  - title: and on the first without
    k8s: "1.25"
    objects: [*job]
    finds: [not-served error shop]
  - title: the stable version
    objects: [{<<: *job, apiVersion: batch/v1}]
    finds: []
  - title: one version loses its kinds at different times
    k8s: "1.21"
    objects:
      - {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: web}}
      - {apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: door}}
    finds: [not-served error web]
  - title: a kind without a successor
    objects: [{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: strict}}]
    finds: [not-served error strict]
  - title: a newer kind in a version that others have left
    objects: [{apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR, metadata: {name: more}}]
    finds: []
  - title: a custom kind
    objects: [{apiVersion: example.com/v1beta1, kind: CronJob, metadata: {name: shop}}]
    finds: []
