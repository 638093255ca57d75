format: 2
title: A namespace that a finalizer holds
vars: {other: unset}
cases:
  - name: hold
    steps:
      - kubectl: create -f -
        stdin: {apiVersion: v1, kind: ConfigMap, metadata: {name: held, finalizers: [kubelore.test/never]}}
        as: create
      - expect: create.code == 0
  - name: let-go
    watch: {held: "namespace/${{ other }}"}
    steps:
      - expect: terminating(held)
      - kubectl: patch configmap held -n ${{ other }} --type=merge -p '{"metadata":{"finalizers":null}}'
