- title: a reference to a later variable
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: {containers: [&app {name: app, env: [{name: URL, value: "db://$(HOST)"}, &host {name: HOST, value: db}]}]}
  finds: [later error app]
- title: escaped, undefined, or defined above as well
  objects:
    - <<: *pod
      spec:
        containers:
          - {name: a, env: [{name: URL, value: "$$(HOST) $(date)"}, {name: PORT, value: 80}, *host]}
          - {name: b, env: [*host, {name: URL, value: $(HOST)}, *host]}
  finds: []
- title: envFrom may give it
  objects: [&from {<<: *pod, spec: {containers: [{<<: *app, envFrom: [{configMapRef: {name: settings}}]}]}}]
  finds: [later note app]
- title: envFrom gives it
  objects: [*from, &settings {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {HOST: db}}]
  finds: []
- title: envFrom does not give it
  objects: [*from, {<<: *settings, data: {PORT: "80"}}]
  finds: [later error app]
- title: a Secret gives it, with a prefix
  objects:
    - {<<: *pod, spec: {containers: [{<<: *app, envFrom: [{prefix: HO, secretRef: {name: settings}}]}]}}
    - {apiVersion: v1, kind: Secret, metadata: {name: settings}, stringData: {ST: db}}
  finds: []
- title: braces around a variable of the list, and around another
  objects:
    - {<<: *pod, spec: {containers: [{name: a, env: [*host, {name: A, value: "${HOST}"}, {name: B, value: "${C}"}]}]}}
  finds: [braces note app]
