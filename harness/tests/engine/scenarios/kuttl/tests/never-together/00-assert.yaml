apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 5
commands:
  - script: kubectl create configmap late -n "$NAMESPACE"; true
