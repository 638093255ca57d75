# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: An application is forbidden what its Role allows
task: |
  `agent` runs as the ServiceAccount `reader`, and its Role allows it to list ConfigMaps. Yet this is
  forbidden, with the exercise's namespace for NAMESPACE:

  ```sh
  kubectl get configmaps --as=system:serviceaccount:NAMESPACE:reader
  ```

  Let `agent` list the ConfigMaps of its namespace. Give it no further rights, and other accounts none.
hints:
  - A Role grants nothing by itself. Look at what ties it to the account.
  - Compare the user in the error with the subject in `kubectl get rolebindings -o wide`.
  - A ServiceAccount is known by its namespace and its name. Both must be right in the subject.
watch:
  agent: deployment/agent
define:
  user: "'system:serviceaccount:' + ns + ':' + agent.spec.template.spec.?serviceAccountName.orValue('default')"
steps:
  - kubectl: apply -f ../../manifests/binding-wrong-namespace/account.yaml -f ../../manifests/binding-wrong-namespace/binding.yaml
  - kubectl: apply -f ../../manifests/binding-wrong-namespace/exercise/agent.yaml
  - eventually: rolledOut(agent)
  - kubectl: get configmaps --as=${{ user }}
    fails: cannot list resource
within: 30s
solved:
  - expect: agent != null && agent.spec.replicas > 0
    say: The Deployment `agent` asks for a pod.
  - kubectl: get configmaps --as=${{ user }}
    may-fail: true
    until: result.code == 0
    within: 6s
    say: Its account may list ConfigMaps.
  - kubectl: get secrets --as=${{ user }}
    fails: cannot list resource
    say: It may not read Secrets.
  - kubectl: get pods --as=${{ user }}
    fails: cannot list resource
    say: It may not list pods.
  - kubectl: create configmap trial --dry-run=server --as=${{ user }}
    fails: cannot create resource
    say: It may not create ConfigMaps.
  - kubectl: get configmaps --as=system:serviceaccount:${{ ns }}:stranger
    fails: cannot list resource
    say: Another account of the namespace may not list them.
solution:
  - kubectl: >-
      patch rolebinding reader --type json -p '[{"op":"replace","path":"/subjects/0/namespace","value":"${{ ns }}"}]'
    say: >-
      The binding gave the Role to an account named `reader` in the namespace `default`. Nothing checks that a
      subject exists.
