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
    define:
      on_exec: >-
        object.rules.filter(r, sets.intersects(r.apiGroups, ['', '*'])
        && sets.intersects(r.resources, ['*', '*/exec', 'pods/exec']))
    when: >-
      sets.intersects(item.resources, ['*', '*/exec', 'pods/exec']) && 'get' in item.verbs
      && sets.intersects(item.apiGroups, ['', '*'])
      && !on_exec.exists(r, sets.intersects(r.verbs, ['create', '*']))
    at: object.rules[${{ index }}].resources
    message: >-
      The ${{ object.kind }} `${{ object.metadata.name }}` allows `get` on
      `pods/exec`${{ 'pods/exec' in item.resources ? '' : ' through its wildcard' }}. From 1.30 to 1.34, whoever is
      bound to it can run commands in containers with `kubectl exec`.
    fix: List the resources by name, without `pods/exec`, `pods/attach` and `pods/portforward`.
