# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: From 1.21, a token that was copied out of a pod ends with that pod
tags: [security, upgrade]
level: advanced
highlight: [serviceAccountName, kubernetes.io/service-account-token]
symptoms:
  - invalid bearer token
keywords: >-
  token stops working, expired or invalidated after the pod restarted; Vault Kubernetes auth, reviewer JWT
  must be configured again; permission denied; cannot log in; tokenreview token_reviewer_jwt jenkins gitlab
  github pipeline credentials provide asked pasted extracted cat var revoked rotated redeploy hour suddenly
  serviceaccount authenticate lifetime
about: |
  **What you see.** A CI system, Vault or a kubeconfig was set up with the service account token from a
  running pod. It works for days. Then the pod is replaced or restarted, and every call gets 401
  Unauthorized: `You must be logged in to the server`.

  **Why.** Until 1.20 a pod was given its account's one permanent token. From 1.21 it gets a projected
  token of its own, which expires, and which is bound to the pod: it is invalid once that pod is
  deleted.

  **What to do.** Inside a pod, read the file afresh. For anything outside, ask for a token for the
  purpose, with `kubectl create token` or [a Secret of your own](service-account-token.md).
sources:
  - https://github.com/kubernetes/website/issues/32655
  - https://github.com/kubernetes/website/pull/28570

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  verdict: json.decode(review.stdout).status
  works: verdict.?authenticated.orValue(false)

x-steps:
  - &review
    kubectl: create --raw /apis/authentication.k8s.io/v1/tokenreviews -f -
    stdin: {apiVersion: authentication.k8s.io/v1, kind: TokenReview, spec: {token: "${{ token }}"}}
    as: review
  - &copy
    steps:
      - kubectl: exec app -- cat /var/run/secrets/kubernetes.io/serviceaccount/token
        as: copied
      - let: {token: copied.stdout}

setup:
  - kubectl: apply -f ../../manifests/token-dies-with-pod/account.yaml
  - kubectl: apply -f ../../manifests/token-dies-with-pod/pod.yaml
    # Until 1.20 a pod is refused while its account waits for a token.
    may-fail: true
    until: result.code == 0
  - eventually: running(pod)

cases:
  - name: copied-token-dies
    title: The copy is invalid once the pod is gone
    role: pitfall
    versions: ">=1.21"
    steps:
      - *copy
      - <<: *review
        as: before
        until: result.stdout.contains('"authenticated":true')
        say: The copied token works.
      - kubectl: delete pod app
        ask: The pod is deleted, and the account stays. Does the token still work?
      - <<: *review
        until: result.stdout.contains('invalid bearer token')
        say: The API server remembers a good answer for ten seconds.
      - expect: "!works"
        say: After that, the token is refused.

  - name: by-version
    title: A pod's token is bound to the pod from 1.21
    steps:
      - *copy
      - *review
      - let: {bound: review.stdout.contains('authentication.kubernetes.io/pod-name')}
      - record: {token is bound to its pod: bound}
      - expect: works && bound == (version.minor >= 21)
        say: From 1.21 the token names its pod.

  - name: token-of-its-own
    title: A token from a Secret outlives the pod
    role: fix
    watch: {secret: secret/robot-token}
    steps:
      - kubectl: apply -f ../../manifests/token-dies-with-pod/secret.yaml
      - eventually: has(secret.data.token)
      - let: {token: string(base64.decode(secret.data.token))}
      - kubectl: delete pod app
      - *review
      - expect: works
        say: This token never had to do with a pod.
