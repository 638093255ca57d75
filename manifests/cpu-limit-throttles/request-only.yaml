apiVersion: v1
kind: Pod
metadata:
  name: app
spec:
  containers:
    - name: app
      image: busybox:1.37
      command: [sh, -c, "trap exit TERM; sleep 3600 & wait"]
      resources:
        requests: {cpu: 10m}
