# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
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
  - kubectl: apply -f ../../manifests/config-change-no-rollout/exercise/app.yaml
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
