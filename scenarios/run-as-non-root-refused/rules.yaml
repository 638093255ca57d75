# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: root
    severity: error
    pitfall: never-starts
    mended-by: numeric-user
    vars:
      # Docker's official images that have no USER.
      root_images:
        [busybox, alpine, ubuntu, debian, centos, fedora, bash, nginx, httpd, redis, postgres, mariadb, mongo, rabbitmq,
         python, node, golang, ruby, php]
    define:
      # -1 stands for the image's user.
      user: securityContext(pod, container).?runAsUser.orValue(-1)
      root_image: >-
        image(container).name in vars.root_images
        && image(container).repository
        .matches(r'^((docker\.io|mirror\.gcr\.io|public\.ecr\.aws/docker)/)?(library/)?[^/]+$')
      certain: user == 0 || root_image
    when: >-
      securityContext(pod, container).?runAsNonRoot.orValue(false)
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

near-misses:
  - title: root by number, and by image
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec:
          securityContext: {runAsNonRoot: true}
          initContainers: [{name: chown, image: shop/tools, securityContext: {runAsUser: 0}}]
          containers: [{name: app, image: "docker.io/library/nginx:1.27"}]
    finds: [root error app, root error app]
  - title: an image whose user is not known
    objects: [{<<: *pod, spec: {containers: [{name: app, image: shop/nginx, securityContext: {runAsNonRoot: true}}]}}]
    finds: [root note app]
  - title: the pod's user counts, and a container may opt out
    objects:
      - <<: *pod
        spec:
          securityContext: {runAsNonRoot: true, runAsUser: 1000}
          initContainers: [{name: chown, image: busybox, securityContext: {runAsUser: 0, runAsNonRoot: false}}]
          containers: [{name: app, image: busybox}]
    finds: []
  - title: root is allowed
    objects: [{<<: *pod, spec: {containers: [{name: app, image: busybox, securityContext: {runAsUser: 0}}]}}]
    finds: []
