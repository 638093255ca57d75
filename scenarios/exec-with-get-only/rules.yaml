# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: get-is-enough
    severity: warning
    # Whoever names the subresource may mean it.
    note-when: "'pods/exec' in item.resources"
    versions: ">=1.30, <1.35"
    pitfall: viewer-gets-a-shell
    mended-by: named-resources
    kinds: [Role, ClusterRole]
    each: object.rules
    when: ruleCovers(item, 'get', '', 'pods/exec') && !object.rules.exists(r, ruleCovers(r, 'create', '', 'pods/exec'))
    at: object.rules[${{ index }}].resources
    message: >-
      The ${{ object.kind }} `${{ object.metadata.name }}` allows `get` on
      `pods/exec`${{ 'pods/exec' in item.resources ? '' : ' through its wildcard' }}. From 1.30 to 1.34, whoever is
      bound to it can run commands in containers with `kubectl exec`.
    fix: List the resources by name, without `pods/exec`, `pods/attach` and `pods/portforward`.

near-misses:
  - title: read everything
    objects:
      - &role
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: viewer}
        rules: [&read {apiGroups: ["*"], resources: ["*"], verbs: [get, list]}]
    finds: [get-is-enough warning viewer]
  - title: 1.29 asks for create
    k8s: "1.29"
    objects: [*role]
    finds: []
  - title: a wildcard in another group
    objects: [{<<: *role, rules: [{<<: *read, apiGroups: [apps]}]}]
    finds: []
  - title: without get
    objects: [{<<: *role, rules: [{<<: *read, verbs: [list, watch]}]}]
    finds: []
  - title: another rule allows exec on purpose
    objects: [{<<: *role, rules: [*read, {apiGroups: [""], resources: [pods/exec], verbs: [create]}]}]
    finds: []
  - title: the subresource by name
    objects: [{<<: *role, rules: [{<<: *read, resources: [pods/exec]}]}]
    finds: [get-is-enough note viewer]
