apiVersion: kuttl.dev/v1beta1
kind: TestAssert
resourceRefs: [{apiVersion: v1, kind: ConfigMap, name: applied, ref: it}]
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: order
data: {from: path}
---
apiVersion: v1
kind: ConfigMap
metadata: {labels: {name: generated}}
