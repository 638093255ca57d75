# yaml-language-server: $schema=../../docs/scenario.schema.json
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
  - kubectl: apply -f ../../manifests/binding-wrong-namespace/account.yaml

cases:
  - name: forbidden
    title: The rights go to an account in default
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/binding-wrong-namespace/binding.yaml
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
        stdin-file: ../../manifests/binding-wrong-namespace/binding.yaml
        replace: {"namespace: default": "namespace: ${{ ns }}"}
      - <<: *list
        until: result.code == 0
      - expect: allowed
        say: The account may list ConfigMaps.
