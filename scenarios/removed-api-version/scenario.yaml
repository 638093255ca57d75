# yaml-language-server: $schema=../../docs/scenario.schema.json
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
  - kubectl: apply -f ../../manifests/removed-api-version/${{ resource }}-beta.yaml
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
      - kubectl: apply -f ../../manifests/removed-api-version/${{ resource }}-beta.yaml
        may-fail: true
        as: deploy
        say: The next deploy applies the same file.
      - expect: "!can_deploy && deploy.stderr.contains('no matches for kind')"
        say: It is refused.
      - kubectl: delete -f ../../manifests/removed-api-version/${{ resource }}-beta.yaml
        fails: no matches for kind
        say: Nor can that file remove what it made.
  - &fix
    role: fix
    always: [same_object]
    steps:
      - kubectl: apply -f ../../manifests/removed-api-version/${{ resource }}.yaml
        say: Before the upgrade, we move the manifest to the stable version.
      - upgrade: {to: next, only: control-plane}
      - kubectl: apply -f ../../manifests/removed-api-version/${{ resource }}.yaml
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
