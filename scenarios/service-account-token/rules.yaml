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
