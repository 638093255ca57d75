detect:
  - name: not-served
    severity: error
    pitfall: cronjob
    mended-by: cronjob-moved
    upgrades-from: "1.24"
    define:
      # For each version: its kinds, the first minor without them, and their next version. From the page in `sources`.
      removals: >-
        {
          'extensions/v1beta1': [
            [['Deployment', 'DaemonSet', 'ReplicaSet'], 16, 'apps/v1'], [['NetworkPolicy'], 16, 'networking.k8s.io/v1'],
            [['PodSecurityPolicy'], 16, ''], [['Ingress'], 22, 'networking.k8s.io/v1']],
          'apps/v1beta1': [[['Deployment', 'StatefulSet'], 16, 'apps/v1']],
          'apps/v1beta2': [[['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet'], 16, 'apps/v1']],
          'admissionregistration.k8s.io/v1beta1': [
            [['MutatingWebhookConfiguration', 'ValidatingWebhookConfiguration'], 22, 'admissionregistration.k8s.io/v1']],
          'apiextensions.k8s.io/v1beta1': [[['CustomResourceDefinition'], 22, 'apiextensions.k8s.io/v1']],
          'apiregistration.k8s.io/v1beta1': [[['APIService'], 22, 'apiregistration.k8s.io/v1']],
          'certificates.k8s.io/v1beta1': [[['CertificateSigningRequest'], 22, 'certificates.k8s.io/v1']],
          'coordination.k8s.io/v1beta1': [[['Lease'], 22, 'coordination.k8s.io/v1']],
          'networking.k8s.io/v1beta1': [[['Ingress', 'IngressClass'], 22, 'networking.k8s.io/v1']],
          'rbac.authorization.k8s.io/v1beta1': [
            [['Role', 'RoleBinding', 'ClusterRole', 'ClusterRoleBinding'], 22, 'rbac.authorization.k8s.io/v1']],
          'scheduling.k8s.io/v1beta1': [[['PriorityClass'], 22, 'scheduling.k8s.io/v1']],
          'storage.k8s.io/v1beta1': [
            [['CSIDriver', 'CSINode', 'StorageClass', 'VolumeAttachment'], 22, 'storage.k8s.io/v1'],
            [['CSIStorageCapacity'], 27, 'storage.k8s.io/v1']],
          'batch/v1beta1': [[['CronJob'], 25, 'batch/v1']],
          'discovery.k8s.io/v1beta1': [[['EndpointSlice'], 25, 'discovery.k8s.io/v1']],
          'node.k8s.io/v1beta1': [[['RuntimeClass'], 25, 'node.k8s.io/v1']],
          'policy/v1beta1': [[['PodDisruptionBudget'], 25, 'policy/v1'], [['PodSecurityPolicy'], 25, '']],
          'autoscaling/v2beta1': [[['HorizontalPodAutoscaler'], 25, 'autoscaling/v2']],
          'autoscaling/v2beta2': [[['HorizontalPodAutoscaler'], 26, 'autoscaling/v2']],
          'flowcontrol.apiserver.k8s.io/v1beta1': [
            [['FlowSchema', 'PriorityLevelConfiguration'], 26, 'flowcontrol.apiserver.k8s.io/v1']],
          'flowcontrol.apiserver.k8s.io/v1beta2': [
            [['FlowSchema', 'PriorityLevelConfiguration'], 29, 'flowcontrol.apiserver.k8s.io/v1']],
          'flowcontrol.apiserver.k8s.io/v1beta3': [
            [['FlowSchema', 'PriorityLevelConfiguration'], 32, 'flowcontrol.apiserver.k8s.io/v1']]
        }
      # A cluster serves an object under the version asked for, and keeps the written one only in kubectl's note.
      api: written.apiVersion
      removal: removals[api].filter(it, object.kind in it[0])[0]
    when: api.contains('beta') && removals[api].exists(it, object.kind in it[0] && version.minor >= it[1])
    at: object.apiVersion
    message: >-
      From 1.${{ removal[1] }} on there is no ${{ object.kind }} in ${{ api }}, so applying
      `${{ object.metadata.name }}` fails with "no matches for kind".
    fix: >-
      ${{ removal[2] == '' ? 'Remove it, and use Pod Security admission in its place.'
      : 'Move it to `' + removal[2] + '`, where some fields may differ.' }}
