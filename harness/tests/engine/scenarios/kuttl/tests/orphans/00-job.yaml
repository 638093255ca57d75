apiVersion: batch/v1
kind: Job
metadata: {name: once}
spec:
  template:
    spec: {restartPolicy: Never, nodeSelector: {no-node: has-this}, containers: [{name: once, image: "busybox:1.37"}]}
