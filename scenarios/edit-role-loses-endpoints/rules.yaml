detect:
  - name: endpoints
    severity: note
    versions: ">=1.22"
    pitfall: forbidden
    mended-by: own-role
    kinds: Endpoints
    when: >-
      ![objects.Role, objects.ClusterRole].exists(roles, roles.exists(n, roles[n].rules.exists(r,
      sets.intersects(r.resources, ['endpoints', '*']) && sets.intersects(r.apiGroups, ['', '*'])
      && sets.intersects(r.verbs, ['create', '*']))))
    message: >-
      If whoever deploys has only the role `edit` or `admin`, a cluster that was created with 1.22 or later forbids
      them to write the Endpoints `${{ object.metadata.name }}`.
    fix: Grant them `create`, `update`, `patch` and `delete` on `endpoints`, in a Role of their own.
