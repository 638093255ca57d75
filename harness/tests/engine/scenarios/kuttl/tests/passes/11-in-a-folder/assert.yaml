apiVersion: kuttl.dev/v1beta1
kind: TestAssert
collectors: [{type: events}]
commands:
  - script: test -f large.yaml && kubectl get configmap late -n "$NAMESPACE"
  - script: test "$(kubectl get configmap c -n "$NAMESPACE" -o jsonpath={.data.home})" = "$NAMESPACE"
