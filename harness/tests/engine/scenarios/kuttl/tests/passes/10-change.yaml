apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
  - {apiVersion: v1, kind: ConfigMap, labels: {batch: old}}
  - {apiVersion: apps/v1, kind: Deployment, name: never-there}
commands:
  - command: kubectl create configmap c --from-literal=home=$NAMESPACE
    namespaced: true
  - command: "false"
    ignoreFailure: true
  - script: |
      false
      (sleep 1; kubectl create configmap late -n "$NAMESPACE") > /dev/null 2>&1 &
apply: [more]
assert: [large.yaml]
