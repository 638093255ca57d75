# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Changing a ConfigMap restarts nothing, so pods keep the old settings
tags: [config, rollout]
level: beginner
highlight: [data, envFrom, annotations]
keywords: >-
  config change did nothing, has no effect; updated secret or configmap, helm upgrade, pods not restarted;
  stale environment until the pod is killed or deleted by hand; rotate; envfrom configmapkeyref secretkeyref
  configmapref env vars reloader redeploy reflected propagate modified unchanged outdated previous argocd
  synced trigger automatically printenv values manually bounce
about: |
  **What you see.** You edit a ConfigMap or a Secret and deploy. The change does nothing: the
  application still uses the old value. Days later one pod is replaced, and from then on the replicas
  disagree.

  **Why.** Environment variables are read once, when a container starts. A Deployment rolls out only
  when its pod template changes, and the template holds the ConfigMap's name, not its content. So an
  update of the configuration is not picked up, and nothing reloads it.

  **What to do.** Make the template change with the content: put a checksum of it in an annotation, as
  Helm charts do, or in the ConfigMap's name, as kustomize does. For a single change, run `kubectl
  rollout restart`.
sources:
  - https://github.com/kubernetes/kubernetes/issues/22368
  - https://github.com/kubernetes/website/pull/44540

needs: {pod-security: baseline}
within: 3m
watch:
  web: deployment/web
  pods: pods -l app=web
define:
  runs_old_settings: logs.stdout.contains('blue')

x-steps:
  - &read-the-colours
    steps:
      - eventually: rolledOut(web) && size(pods) == web.spec.replicas
        say: The Deployment is at rest.
      - kubectl: logs --selector app=web
        until: size(result.stdout.findAll('colour is')) == size(pods)
        as: logs
        say: Each pod logs the colour that it started with.

setup:
  - kubectl: apply -f ../../manifests/config-change-no-rollout/blue.yaml
  - eventually: rolledOut(web)
    say: The application runs, with the colour blue from its ConfigMap.

cases:
  - name: old-value-stays
    title: The running pod keeps blue, and a new one gets green
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/config-change-no-rollout/green.yaml
        ask: The ConfigMap now says green. What happens to the pod?
      - expect: web.metadata.generation == 1
        say: Nothing. The Deployment has not changed, so there is no rollout.
      - kubectl: scale deployment/web --replicas=2
      - *read-the-colours
      - expect: runs_old_settings && logs.stdout.contains('green')
        say: Two pods of one revision now run with different settings.

  - name: checksum-annotation
    title: A checksum in the template turns the change into a rollout
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/config-change-no-rollout/green-with-checksum.yaml
      - *read-the-colours
      - expect: "!runs_old_settings"
        say: Only green is left.

  - name: rollout-restart
    title: A restart by hand does it once
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/config-change-no-rollout/green.yaml
      - kubectl: rollout restart deployment/web
      - *read-the-colours
      - expect: "!runs_old_settings"
        say: Only green is left.
