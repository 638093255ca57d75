# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: pulled-anew
    severity: note
    pitfall: tag-pushed-twice
    mended-by: pin-by-digest
    kinds: &long-running [Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController]
    define: &named
      # A tool puts the real name in place of a variable, of a word in capitals, and of what ko or kubebuilder write.
      is_placeholder: >-
        container.image.matches('^$|[$<{%]|^ko://|^controller(:latest)?$|:[A-Z_]+$')
        || image(container).repository.matches('[A-Z]')
      by_tag: "!is_placeholder && image(container).digest == ''"
    when: container.imagePullPolicy == 'Always' && by_tag
    at: container.image
    message: >-
      The container `${{ container.name }}` pulls `${{ container.image }}` at every start. If that tag is pushed again,
      each pod that restarts or is replaced runs the new code, without a rollout.
    fix: &pin "Name the image by its digest: `${{ container.image }}@sha256:...`."
    proof: &two-pulls
      change:
        object.spec.replicas: null
        object.spec.updateStrategy: null
        object.spec.volumeClaimTemplates: null
        pod.spec.topologySpreadConstraints: null
        pod.spec.nodeSelector: {kubernetes.io/os: linux}
        container.imagePullPolicy: ${{ container.imagePullPolicy }}
      vars: {container_name: container.name}
      needs: {workers: 2}
      watch: {pods: pods}
      define:
        serving: pods.filter(p, ready(p))
        digests: >-
          serving.map(p, (p.status.containerStatuses + p.status.?initContainerStatuses.orValue([]))
          .filter(c, c.name == container_name)[0].imageID.split('@')[1])
      setup:
        - {image: {push: "app:moving", files: {/code: old}}, as: first}
      pitfall:
        - let: {image: first.ref}
        - &across-a-push
          steps:
            - &on-a-node
              kubectl: apply -f -
              stdin-file: ${{ manifest }}
              replace:
                "busybox:1.37": ${{ image }}
                "kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"
            - eventually: digests == [first.digest]
            - {image: {push: "app:moving", files: {/code: new}}, as: moved}
            - <<: *on-a-node
              replace:
                "busybox:1.37": ${{ image }}
                "kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[1] }}"
            - eventually: size(serving) == 1 && serving[0].spec.nodeName == workers[1]
        - expect: digests == [moved.digest] && moved.digest != first.digest
          say: The tag is pushed again. The next pod, on another node, has the same image name and other code.
      fix:
        - let: {image: first.ref + '@' + first.digest}
        - *across-a-push
        - expect: digests == [first.digest] && moved.digest != first.digest
          say: With a digest in the name, the next pod runs the same code.

  - name: cached
    severity: note
    pitfall: cached-on-one-node
    mended-by: pin-by-digest
    kinds: *long-running
    define:
      <<: *named
      tag: image(container).tag
      # Any tag can be moved, but one that names a version seldom is.
      moves: >-
        tag == '' || tag.matches('^(latest|stable|main|master|edge|nightly|dev|develop|canary|lts|alpine)(-[a-z]+)*$')
    when: container.imagePullPolicy == 'IfNotPresent' && moves && by_tag
    at: container.image
    message: >-
      The container `${{ container.name }}` runs whichever `${{ container.image }}` its node pulled first. If that tag
      is pushed again, the code depends on the node, and deleting the pod does not update it.
    fix: *pin
    proof: *two-pulls

near-misses:
  - title: no tag, and a registry with a port
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: {spec: {containers: [{name: a, image: "registry:5000/web"}]}}}
    finds: [pulled-anew note web]
  - title: a version that is pulled each time
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:1.2", imagePullPolicy: Always}]}}}}]
    finds: [pulled-anew note web]
  - title: a version
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:1.2"}]}}}}]
    finds: []
  - title: a moving tag that is pulled once
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:stable"}]}}}}]
    finds: [cached note web]
  - title: a digest
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:latest@sha256:ab"}]}}}}]
    finds: []
  - title: never pulled
    objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: web, imagePullPolicy: Never}]}}}}]
    finds: []
  - title: an init container
    objects: [{<<: *web, spec: {template: {spec: {containers: [], initContainers: [{name: a, image: web}]}}}}]
    finds: [pulled-anew note web]
  - title: placeholders
    objects:
      - <<: *web
        spec:
          template:
            spec:
              containers:
                - {name: a, image: "${IMAGE}"}
                - {name: b, image: $(img)}
                - {name: c, image: "{{ x }}", imagePullPolicy: IfNotPresent}
                - {name: d, image: <image>}
                - {name: e, image: IMAGE_TAG}
                - {name: f, image: "web:IMAGE_TAG", imagePullPolicy: Always}
                - {name: g, image: "ko://example.com/web", imagePullPolicy: IfNotPresent}
                - {name: h, image: "controller:latest"}
                - {name: i, image: "$registry/web:latest"}
    finds: []
  - title: names that only look like placeholders
    objects:
      - <<: *web
        spec:
          template:
            spec:
              containers:
                - {name: a, image: "example.com/controller:latest"}
                - {name: b, image: "web:1.2-SNAPSHOT", imagePullPolicy: Always}
    finds: [pulled-anew note web, pulled-anew note web]
  - title: a Job runs once
    objects: [{<<: *web, apiVersion: batch/v1, kind: Job}]
    finds: []
