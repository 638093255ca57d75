apiVersion: v1
kind: ConfigMap
metadata:
  name: order
data: {from: path}
