# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-account
    severity: warning
    pitfall: secret-before-account
    mended-by: annotated-secret
    kinds: Secret
    define:
      account: object.metadata.annotations['kubernetes.io/service-account.name']
    when: >-
      object.type == 'kubernetes.io/service-account-token' && account != 'default'
      && !(account in objects.ServiceAccount)
    at: object.metadata.annotations['kubernetes.io/service-account.name']
    message: >-
      The Secret `${{ object.metadata.name }}` asks for a token of the ServiceAccount `${{ account }}`, which these
      files do not create in its namespace. Unless that exists already, the Secret is accepted and then deleted.
    fix: Create the ServiceAccount `${{ account }}` before the Secret.

near-misses:
  - title: the account is in another namespace
    objects:
      - &secret
        apiVersion: v1
        kind: Secret
        metadata: {name: token, annotations: {kubernetes.io/service-account.name: robot}}
        type: kubernetes.io/service-account-token
      - {apiVersion: v1, kind: ServiceAccount, metadata: {name: robot, namespace: other}}
    finds: [no-account warning token]
  - title: the account is there
    objects: [{apiVersion: v1, kind: ServiceAccount, metadata: {name: robot}}, *secret]
    finds: []
  - title: every namespace has the account default
    objects: [{<<: *secret, metadata: {name: token, annotations: {kubernetes.io/service-account.name: default}}}]
    finds: []
  - title: a Secret of another type
    objects: [{<<: *secret, type: Opaque}]
    finds: []
