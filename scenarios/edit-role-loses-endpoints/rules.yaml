# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: endpoints
    severity: note
    versions: ">=1.22"
    pitfall: forbidden
    mended-by: own-role
    kinds: Endpoints
    when: >-
      ![objects.Role, objects.ClusterRole].exists(roles,
      roles.exists(name, role, role.rules.exists(r, ruleCovers(r, 'create', '', 'endpoints'))))
    message: >-
      If whoever deploys has only the role `edit` or `admin`, a cluster that was created with 1.22 or later forbids
      them to write the Endpoints `${{ object.metadata.name }}`.
    fix: Grant them `create`, `update`, `patch` and `delete` on `endpoints`, in a Role of their own.

near-misses:
  - title: Endpoints of an outside database
    objects: [&endpoints {apiVersion: v1, kind: Endpoints, metadata: {name: database}}]
    finds: [endpoints note database]
  - title: on 1.21 an editor may write them
    k8s: "1.21"
    objects: [*endpoints]
    finds: []
  - title: a role grants it
    objects:
      - *endpoints
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: writer}
        rules: [{apiGroups: [""], resources: [endpoints], verbs: ["*"]}]
    finds: []
