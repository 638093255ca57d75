- title: headers, and HTTPS
  k8s: "1.25"
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers:
          - name: web
            lifecycle: {postStart: {httpGet: {scheme: HTTPS}}, preStop: {httpGet: {httpHeaders: [{name: A, value: b}]}}}
  finds: [not-sent error web, not-sent error web]
- title: both are sent from 1.26
  k8s: "1.26"
  objects: [*pod]
  finds: []
- title: a plain request, and a command
  k8s: "1.25"
  objects: [{<<: *pod, spec: {containers: [{name: a, lifecycle: {postStart: {exec: {}}, preStop: {httpGet: {}}}}]}}]
  finds: []
