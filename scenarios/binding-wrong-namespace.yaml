# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A binding that names its ServiceAccount in the wrong namespace grants it nothing
tags: [security]
level: intermediate
highlight: [subjects, roleRef]
symptoms:
  - 'is forbidden: User "system:serviceaccount:'
  - cannot list resource
keywords: >-
  RBAC denied after installing in a different namespace; operator, controller or agent has no permission;
  cannot get, list or watch resource in API group at the cluster scope; clusterrole roleref sa
  serviceaccountname reflector informer leases configmaps secrets apiexception kubernetesclientexception
  unauthorized access rights granted bound helm kustomize moved copied prometheus authorization
about: |
  **What you see.** The Role and the RoleBinding or ClusterRoleBinding are there, and look right. Still
  the application gets 403 Forbidden from the API. The same RBAC manifests work when they are installed
  in another namespace.

  **Why.** A service account is known by its namespace and its name. The binding's subject has a
  namespace written into it, often `default`, which `kubectl apply -n` does not change. Nothing checks
  that the subject exists, so the permissions go to an account elsewhere.

  **What to do.** Set the subject's namespace to the one that you deploy to, and test it with `kubectl
  auth can-i --as=system:serviceaccount:NAMESPACE:NAME`.
sources:
  - https://github.com/fluxcd/flux2/issues/801

within: 3m
define:
  allowed: listed.code == 0

x-steps:
  - &list
    kubectl: get configmaps --as=system:serviceaccount:${{ ns }}:reader
    may-fail: true
    as: listed

setup:
  - kubectl: apply -f ../manifests/binding-wrong-namespace/account.yaml

cases:
  - name: forbidden
    title: The rights go to an account in default
    role: pitfall
    steps:
      - kubectl: apply -f ../manifests/binding-wrong-namespace/binding.yaml
      - kubectl: get configmaps --as=system:serviceaccount:default:reader
        may-fail: true
        until: result.code == 0
        say: The binding is in force, for whoever makes an account named reader in default.
      - <<: *list
        ask: May our own reader list ConfigMaps?
      - expect: "!allowed && listed.stderr.contains('forbidden')"
        say: It may not.

  - name: right-namespace
    title: With its own namespace in the subject, the account is let in
    role: fix
    steps:
      - kubectl: apply -f -
        stdin-file: ../manifests/binding-wrong-namespace/binding.yaml
        replace: {"namespace: default": "namespace: ${{ ns }}"}
      - <<: *list
        until: result.code == 0
      - expect: allowed
        say: The account may list ConfigMaps.

exercise:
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
    - kubectl: apply -f ../manifests/binding-wrong-namespace/account.yaml -f ../manifests/binding-wrong-namespace/binding.yaml
    - kubectl: apply -f ../manifests/binding-wrong-namespace/exercise/agent.yaml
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

detect:
  - name: subject
    severity: warning
    # Files that name no namespace for the account were mostly rendered for the one that the subject names.
    note-when: size(homes) == 0
    pitfall: forbidden
    mended-by: right-namespace
    kinds: [RoleBinding, ClusterRoleBinding]
    each: object.subjects
    define:
      accounts: everywhere.ServiceAccount[item.name]
      homes: accounts.filter(a, has(a.metadata.namespace)).map(a, a.metadata.namespace)
    when: >-
      item.kind == 'ServiceAccount' && item.name != 'default' && item.namespace != '' && !(item.namespace in homes)
      && !object.subjects.exists(s, s.?name.orValue('') == item.name && s.?namespace.orValue('') in homes + [''])
    at: object.subjects[${{ index }}].namespace
    message: >-
      `${{ object.metadata.name }}` grants its role to `${{ item.name }}` in the namespace `${{ item.namespace }}`, but
      these files create that ServiceAccount ${{ size(homes) == size(accounts)
      ? 'in `' + homes[0] + '`. Unless another of that name is meant, the rights go to nobody.'
      : 'wherever they are applied. In any other namespace it gets none of these rights.' }}
    fix: >-
      ${{ size(homes) > 0 ? 'Set the namespace of the subject to `' + homes[0] + '`.'
      : object.kind == 'RoleBinding' && !has(object.metadata.namespace)
      ? 'Remove the namespace of the subject, which then is that of the binding.'
      : 'Give the ServiceAccount and the subject the same namespace.' }}
    patch:
      object.subjects[${{ index }}].namespace: >-
        ${{ size(homes) > 0 ? homes[0]
        : object.kind == 'RoleBinding' && !has(object.metadata.namespace) ? null : item.namespace }}
