- title: a variable with a line end
  objects:
    - &secret {apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: YQo=, user: YQ==}}
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: {containers: [{name: app, env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]}
  finds: [line-end warning db]
- title: text, through envFrom
  objects:
    - {<<: *secret, data: {}, stringData: {TOKEN: "a\n"}}
    - {<<: *pod, spec: {containers: [{name: app, envFrom: [{secretRef: {name: db}}]}]}}
  finds: [line-end warning db]
- title: no variable is made of it
  objects: [{<<: *secret, data: {token: YQo=}}, *pod]
  finds: [line-end note db]
- title: files, and a value that stringData replaces
  objects: [{<<: *secret, stringData: {password: a, config: "a: b\n", key: "a\nb\n", app.env: "a=b\n"}}, *pod]
  finds: []
