# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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

near-misses:
  - title: the account is in another namespace
    objects:
      - &account {apiVersion: v1, kind: ServiceAccount, metadata: {name: reader, namespace: shop}}
      - &binding
        apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRoleBinding
        metadata: {name: read}
        subjects: [&subject {kind: ServiceAccount, name: reader, namespace: default}]
    finds: [subject warning read]
  - title: the account is not in the files
    objects: [*binding]
    finds: []
  - title: there is one in each namespace
    objects: [*account, {<<: *account, metadata: {name: reader, namespace: default}}, *binding]
    finds: []
  - title: another subject names it
    objects: [*account, {<<: *binding, subjects: [*subject, {<<: *subject, namespace: shop}]}]
    finds: []
  - title: the account goes wherever it is applied
    objects: [{<<: *account, metadata: {name: reader}}, *binding]
    finds: [subject note read]
  - title: a RoleBinding's subject needs no namespace
    objects: [*account, {<<: *binding, kind: RoleBinding, subjects: [{kind: ServiceAccount, name: reader}]}]
    finds: []
