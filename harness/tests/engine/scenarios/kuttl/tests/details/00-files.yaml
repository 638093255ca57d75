apiVersion: kuttl.dev/v1beta1
kind: TestStep
apply: [later.yaml]
commands:
  - {command: sleep 600, timeout: 1, ignoreFailure: true}
  - script: kubectl get service kubernetes
  - script: kubectl create secret generic s --from-literal=a=unseen-4711 --dry-run=client
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: order
data: {from: file}
stale: field
---
apiVersion: v1
kind: ConfigMap
metadata: {generateName: made-, labels: {name: generated}}
