# yaml-language-server: $schema=../docs/scenario.schema.json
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
  - kubectl: apply -f ../manifests/config-change-no-rollout/blue.yaml
  - eventually: rolledOut(web)
    say: The application runs, with the colour blue from its ConfigMap.

cases:
  - name: old-value-stays
    title: The running pod keeps blue, and a new one gets green
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/config-change-no-rollout/green.yaml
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
      - kubectl: apply -f ../manifests/config-change-no-rollout/green-with-checksum.yaml
      - *read-the-colours
      - expect: "!runs_old_settings"
        say: Only green is left.

  - name: rollout-restart
    title: A restart by hand does it once
    role: fix
    steps:
      - kubectl: apply -f ../manifests/config-change-no-rollout/green.yaml
      - kubectl: rollout restart deployment/web
      - *read-the-colours
      - expect: "!runs_old_settings"
        say: Only green is left.

exercise:
  title: Two pods of one Deployment disagree
  task: |
    The shop should be green, but some customers see it in blue. `kubectl logs -l app=web --prefix` shows that the two
    pods of `web` disagree, though they have the same template.

    Make every pod green. Keep at least two, and do not write the colour into the Deployment.
  hints:
    - Where does the colour come from, and what does that object say now?
    - Which of the two pods is older? When does a container read its variables?
    - A change of a ConfigMap restarts nothing. Have the Deployment replace its pods.
  steps:
    - kubectl: apply -f ../manifests/config-change-no-rollout/exercise/app.yaml
    - eventually: rolledOut(web)
    - kubectl: patch configmap settings -p '{"data":{"COLOUR":"green"}}'
    - kubectl: scale deployment/web --replicas=2
    - eventually: rolledOut(web) && size(pods) == 2
    - kubectl: logs -l app=web
      until: result.stdout.contains('colour is blue') && result.stdout.contains('colour is green')
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas >= 2
      say: The Deployment `web` asks for at least two pods.
    - expect: >-
        !web.spec.template.spec.containers.exists(c, (c.?command.orValue([]) + c.?args.orValue([])
        + c.?env.orValue([]).map(e, e.?value.orValue(''))).exists(text, text.contains('green')))
      say: The colour is not written into the Deployment.
    - eventually: rolledOut(web) && size(pods) == web.spec.replicas
      say: Its pods are ready.
    - kubectl: logs -l app=web
      until: size(result.stdout.findAll('colour is')) == size(pods)
      within: 15s
      as: colours
      say: Each logs its colour.
    - expect: size(colours.stdout.findAll('colour is green')) == size(pods)
      say: Every pod is green.
  solution:
    - kubectl: get configmap settings -o jsonpath={.data}
      say: The ConfigMap says green, but one pod started before it did. A container reads its variables only once.
    - kubectl: rollout restart deployment/web
      say: New pods read it again. A checksum of the ConfigMap in the pod template would do this at every change.

detect:
  - name: stale-environment
    severity: error
    # Which of a Secret's keys has changed is hidden from rules, and a chart may make up its values at each rendering.
    note-when: item.kind == 'Secret' && (of_a_chart || (item.key != '' && !key_is_known_to_change))
    pitfall: old-value-stays
    mended-by: [checksum-annotation, rollout-restart]
    kinds: [Deployment, StatefulSet, DaemonSet]
    each: >-
      pod != oldObject.pod ? [] : (pod.spec.containers + pod.spec.initContainers).map(c,
      c.envFrom.filter(e, has(e.configMapRef)).map(e, {'kind': 'ConfigMap', 'ref': e.configMapRef})
      + c.envFrom.filter(e, has(e.secretRef)).map(e, {'kind': 'Secret', 'ref': e.secretRef})
      + c.env.filter(e, e.?valueFrom.?configMapKeyRef.hasValue())
      .map(e, {'kind': 'ConfigMap', 'ref': e.valueFrom.configMapKeyRef})
      + c.env.filter(e, e.?valueFrom.?secretKeyRef.hasValue())
      .map(e, {'kind': 'Secret', 'ref': e.valueFrom.secretKeyRef}))
      .flatten().map(it, {'kind': it.kind, 'name': it.ref.?name.orValue(''), 'key': it.ref.?key.orValue('')}).distinct()
    define:
      now: "item.kind == 'Secret' ? objects.Secret[item.name] : objects.ConfigMap[item.name]"
      before: "item.kind == 'Secret' ? oldObjects.Secret[item.name] : oldObjects.ConfigMap[item.name]"
      of_a_chart: >-
        source.from == 'helm' || [object, now].exists(o,
        o.metadata.labels.exists(k, v, k in ['chart', 'helm.sh/chart'] || v == 'Helm'))
      key_is_known_to_change: size(now.data) + size(now.stringData) == 1
      changes: >-
        item.kind == 'Secret' ? now.dataDigest != before.dataDigest
        : item.key == '' ? now.data != before.data
        : [now.data[?item.key]].unwrapOpt() != [before.data[?item.key]].unwrapOpt()
      # Reloader or Wave is asked to restart the pods.
      reloaded: >-
        [object, pod].exists(o, o.metadata.annotations.exists(k, v,
        (k.contains('reloader.stakater.com/') || k.startsWith('wave.pusher.com/')) && string(v) != 'false'))
    when: changes && !reloaded && object.spec.?replicas.orValue(1) > 0
    at: object.spec.template
    message: >-
      The ${{ item.kind }} `${{ item.name }}` changes, and the pod template of `${{ object.metadata.name }}` does not.
      Its running pods keep the old ${{ item.key == '' ? 'values' : 'value of `' + item.key + '`' }} in their
      environment, while any new pod gets what is there now.
    fix: >-
      Put a checksum of the ${{ item.kind }} in an annotation of the pod template, or run `kubectl rollout restart`
      afterwards.
