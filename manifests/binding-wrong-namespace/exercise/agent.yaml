apiVersion: apps/v1
kind: Deployment
metadata:
  name: agent
spec:
  replicas: 1
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
    spec:
      serviceAccountName: reader
      containers:
        - name: agent
          image: busybox:1.37
          command: [sh, -c, trap exit TERM; sleep 86400 & wait]
