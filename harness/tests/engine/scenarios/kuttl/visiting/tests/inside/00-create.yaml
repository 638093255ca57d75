apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
  - command: kubectl create configmap bare
  - {command: kubectl get configmap bare, namespaced: true}
