# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: An object outlives the API version that made it, and its manifest does not
tags: [upgrade, apply, slow]
level: intermediate
highlight: [apiVersion]
symptoms:
  - no matches for kind
keywords: >-
  unable to recognize; resource mapping not found; extensions/v1beta1, batch/v1beta1, policy/v1beta1, Ingress,
  CronJob, PodSecurityPolicy; deprecated apiVersion; old manifests or chart fail after a cluster upgrade;
  v2beta1 v2beta2 autoscaling horizontalpodautoscaler poddisruptionbudget networking apiextensions psp helm
  mapkubeapis pluto kubent build current release argocd eks gke unavailable requested ensure crds
about: |
  **What you see.** The upgrade goes well, and everything that ran before still runs. Days later a
  deploy stops with `no matches for kind`, on a manifest that nobody has touched. Not even
  `kubectl delete -f` takes that file.

  **Why.** An API version is only a way to read and write an object. The upgrade removes a beta
  version, and goes on serving the stored object under the stable one. So nothing looks wrong in the
  cluster: what is out of date is the file, and whatever else still speaks the old version.

  **What to do.** Move the manifests to the stable version before the upgrade, while both are served.
  It is the same object, so nothing is created anew. Look in the files, and heed the warning that
  kubectl prints; `kubectl get` shows the stable version whichever one made the object.
sources:
  - https://kubernetes.io/docs/reference/using-api/deprecation-guide/

watch:
  object: ${{ resource }}/shop

define:
  same_object: object.metadata.uid == uid
  can_deploy: deploy.code == 0

setup:
  - kubectl: apply -f ../manifests/removed-api-version/${{ resource }}-beta.yaml
    as: first
    say: Long ago, we wrote this manifest.
  - let: {uid: object.metadata.uid}

x-versions:
  - &ingress {versions: "1.21", vars: {resource: ingress}}
  - &cronjob {versions: "1.24", vars: {resource: cronjob}}
  - &flowschema {versions: "1.31", vars: {resource: flowschema}}

x-cases:
  - &pitfall
    role: pitfall
    always: [same_object]
    steps:
      - expect: first.stderr.contains('is deprecated') && !object.apiVersion.contains('beta')
        say: kubectl warns. Read back, the object has the stable version, and gives nothing away.
      - upgrade: {to: next, only: control-plane}
        ask: The next version no longer has the API that made the object. Is the object still there?
        say: It is, and it is the same one.
      - kubectl: apply -f ../manifests/removed-api-version/${{ resource }}-beta.yaml
        may-fail: true
        as: deploy
        say: The next deploy applies the same file.
      - expect: "!can_deploy && deploy.stderr.contains('no matches for kind')"
        say: It is refused.
      - kubectl: delete -f ../manifests/removed-api-version/${{ resource }}-beta.yaml
        fails: no matches for kind
        say: Nor can that file remove what it made.
  - &fix
    role: fix
    always: [same_object]
    steps:
      - kubectl: apply -f ../manifests/removed-api-version/${{ resource }}.yaml
        say: Before the upgrade, we move the manifest to the stable version.
      - upgrade: {to: next, only: control-plane}
      - kubectl: apply -f ../manifests/removed-api-version/${{ resource }}.yaml
        may-fail: true
        as: deploy
      - expect: can_deploy && same_object
        say: The deploy works, on the object that the old manifest made.

cases:
  - {name: ingress, title: "1.22 keeps an Ingress, and refuses its v1beta1 manifest", <<: [*ingress, *pitfall]}
  - {name: ingress-moved, title: An Ingress that was moved to v1 in time deploys on, <<: [*ingress, *fix]}
  - {name: cronjob, title: "1.25 keeps a CronJob, and refuses its v1beta1 manifest", <<: [*cronjob, *pitfall]}
  - {name: cronjob-moved, title: A CronJob that was moved to v1 in time deploys on, <<: [*cronjob, *fix]}
  - {name: flowschema, title: "1.32 keeps a FlowSchema, and refuses its v1beta3 manifest", <<: [*flowschema, *pitfall]}
  - {name: flowschema-moved, title: A FlowSchema that was moved to v1 in time deploys on, <<: [*flowschema, *fix]}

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
