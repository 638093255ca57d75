# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: runAsNonRoot is admitted, and then the container never starts
tags: [security]
level: beginner
highlight: [runAsNonRoot, runAsUser]
symptoms:
  - CreateContainerConfigError
  - container has runAsNonRoot and image will run as root
keywords: >-
  image has non-numeric user, cannot verify user is non-root; securityContext; nobody, nonroot; uid gid
  username named appuser distroless dockerfile runasgroup restricted podsecurity psp compliance kyverno nginx
  busybox rootless waiting config helm enabled
about: |
  **What you see.** After you harden a pod, it is accepted and scheduled, and stays in
  CreateContainerConfigError with no log.

  **Why.** `runAsNonRoot` does not choose a user. It tells the kubelet to refuse root, and only the
  kubelet sees the image. It refuses an image without `USER`, and also one with a non-numeric user,
  since from a name it `cannot verify user is non-root`.

  **What to do.** Add a numeric `runAsUser`, or give the image's `USER` as a number.
sources:
  - https://github.com/goharbor/harbor-operator/issues/82

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  starts: running(pod)

cases:
  - name: never-starts
    title: The kubelet refuses an image that runs as root
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/run-as-non-root-refused/non-root.yaml
        ask: The image names no user, and the pod is accepted. As whom does it run?
      - eventually: pod.status.containerStatuses[0].state.waiting.message.contains('will run as root')
      - expect: "!starts"
        say: It does not run at all.

  - name: numeric-user
    title: With runAsUser it starts
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/run-as-non-root-refused/numeric-user.yaml
      - eventually: starts
      - kubectl: exec app -- id -u
        until: result.stdout.trim() == '1000'
        say: It runs as user 1000.
