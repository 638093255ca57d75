# yaml-language-server: $schema=../docs/scenario.schema.json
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
      - kubectl: apply -f ../manifests/run-as-non-root-refused/non-root.yaml
        ask: The image names no user, and the pod is accepted. As whom does it run?
      - eventually: pod.status.containerStatuses[0].state.waiting.message.contains('will run as root')
      - expect: "!starts"
        say: It does not run at all.

  - name: numeric-user
    title: With runAsUser it starts
    role: fix
    steps:
      - kubectl: apply -f ../manifests/run-as-non-root-refused/numeric-user.yaml
      - eventually: starts
      - kubectl: exec app -- id -u
        until: result.stdout.trim() == '1000'
        say: It runs as user 1000.

exercise:
  title: After a security review, the pod does not start
  task: |
    The Deployment `web` was changed after a security review. Since then its pod does not start, and has no log.

    Make it serve on port 8080 again. The review's demand stands: the server may not run as root.
  hints:
    - The events in `kubectl describe pod -l app=web` say why there is no container.
    - "`runAsNonRoot` only forbids a user. What chooses one, if the image does not?"
    - Add a numeric `runAsUser` to the `securityContext`.
  watch:
    web: deployment/web
    pods: pods -l app=web
  define:
    # Every pod is of the latest template.
    up_to_date: >-
      web.status.observedGeneration == web.metadata.generation && web.status.updatedReplicas == web.spec.replicas
      && size(pods) == web.spec.replicas && !pods.exists(p, terminating(p))
    is_refused: >-
      pods.exists(p, p.status.containerStatuses.exists(c,
      c.state.?waiting.?reason.orValue('') == 'CreateContainerConfigError'))
  steps:
    - kubectl: apply -f ../manifests/run-as-non-root-refused/exercise/app.yaml
    - eventually: is_refused
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - eventually: up_to_date && (rolledOut(web) || is_refused)
      say: A node tries to start its pod.
    - expect: size(pods) > 0 && pods.all(p, ready(p))
      say: The pod is ready.
    - kubectl: exec deployment/web -- wget -qO- http://127.0.0.1:8080/hostname
      may-fail: true
      until: result.code == 0
      within: 15s
      say: The server answers.
    - kubectl: exec deployment/web -- ps -o user,comm
      as: processes
      say: Its processes can be listed.
    - expect: processes.stdout.contains('httpd') && !processes.stdout.matches(r'(?m)^root\s+httpd')
      say: It does not run as root.
  solution:
    - kubectl: patch deployment web -p '{"spec":{"template":{"spec":{"securityContext":{"runAsUser":1000}}}}}'
      say: The image names no user, so it would run as root, which `runAsNonRoot` forbids. `runAsUser` chooses another.

detect:
  - name: root
    severity: error
    pitfall: never-starts
    mended-by: numeric-user
    define:
      # -1 stands for the image's user.
      user: container.securityContext.?runAsUser.orValue(pod.spec.securityContext.?runAsUser.orValue(-1))
      # Docker's official images that have no USER.
      root_image: >-
        container.?image.orValue('').matches(r'^((docker\.io|mirror\.gcr\.io|public\.ecr\.aws/docker)/)?(library/)?'
        + '(busybox|alpine|ubuntu|debian|centos|fedora|bash|nginx|httpd|redis|postgres|mariadb|mongo|rabbitmq'
        + '|python|node|golang|ruby|php)([:@]|$)')
      certain: user == 0 || root_image
    when: >-
      container.securityContext.?runAsNonRoot.orValue(pod.spec.securityContext.?runAsNonRoot.orValue(false))
      && user <= 0 && pod.spec.?os.?name.orValue('') != 'windows'
    note-when: "!certain"
    at: "${{ has(container.securityContext.runAsNonRoot) ? 'container' : 'pod.spec' }}.securityContext.runAsNonRoot"
    message: >-
      The container `${{ container.name }}` has `runAsNonRoot`${{ user == 0 ? ' and `runAsUser: 0`. It'
      : root_image ? ', no `runAsUser`, and an image that runs as root. Unless the cluster assigns a user, it'
      : ' and no `runAsUser`. If its image runs as root, or gives its user by name, it' }} never starts, and stays in
      CreateContainerConfigError.
    fix: >-
      ${{ user == 0 ? 'If it needs root, set `runAsNonRoot: false` on this container. If not, choose another user.'
      : 'Set a numeric `runAsUser`, such as 1000.' }}
    patch:
      "container.securityContext.${{ user == 0 ? 'runAsNonRoot' : 'runAsUser' }}": "${{ user == 0 ? false : 1000 }}"
    proof:
      keep: [user]
      vars: {owner: container.name, is_known_to_run_as_root: certain}
      watch: {pod: pod/app}
      define:
        own: (podSpec.containers + podSpec.?initContainers.orValue([])).filter(c, c.name == owner)[0]
        has_run: pod.status.phase == 'Succeeded'
        waiting: pod.status.containerStatuses[0].state.waiting
      setup:
        # busybox runs as root, so it cannot stand in for an image that may not.
        - expect: is_known_to_run_as_root
        # One pod with that container alone, whatever the kind.
        - kubectl: create -f -
          stdin:
            apiVersion: v1
            kind: Pod
            metadata: {name: app}
            spec:
              restartPolicy: Never
              automountServiceAccountToken: false
              securityContext: ${{ podSpec.?securityContext.orValue({}) }}
              containers:
                - name: ${{ owner }}
                  image: ${{ own.image }}
                  command: [/bin/true]
                  securityContext: ${{ own.?securityContext.orValue({}) }}
      pitfall:
        - eventually: has_run || waiting.reason == 'CreateContainerConfigError'
        - expect: "!has_run && waiting.message.contains('root')"
          say: The pod is accepted, and the kubelet refuses to start ${{ owner }} as root.
      fix:
        - eventually: has_run
          say: The container runs.
