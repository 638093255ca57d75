- title: the pod's annotation
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app, annotations: {seccomp.security.alpha.kubernetes.io/pod: runtime/default}}
      spec: {containers: [&app {name: app}]}
  finds: [annotation error app]
- title: it works until 1.26
  k8s: "1.26"
  objects: [*pod]
  finds: []
- title: a container's, and one that asks for none
  objects:
    - <<: *pod
      metadata:
        name: app
        annotations:
          container.seccomp.security.alpha.kubernetes.io/app: localhost/strict.json
          seccomp.security.alpha.kubernetes.io/pod: unconfined
  finds: [annotation error app]
- title: the field is there too
  objects: [{<<: *pod, spec: {containers: [*app], securityContext: &field {seccompProfile: {type: RuntimeDefault}}}}]
  finds: []
- title: on each container that is not privileged
  objects:
    - <<: *pod
      spec: {containers: [{name: a, securityContext: *field}, {name: b, securityContext: {privileged: true}}]}
  finds: []
