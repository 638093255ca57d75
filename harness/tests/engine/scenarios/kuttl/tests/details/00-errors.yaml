apiVersion: v1
kind: ConfigMap
metadata:
  name: order
immutable: false
