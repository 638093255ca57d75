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
