apiVersion: apps/v1
kind: Deployment
metadata:
  name: worker
spec:
  replicas: 1
  selector:
    matchLabels: {app: worker}
  template:
    metadata:
      labels: {app: worker}
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: worker
          image: busybox:1.37
          command:
            - sh
            - -c
            - |
              trap 'echo finishing my job; sleep 20; echo done; exit' TERM
              touch /tmp/started
              sleep 86400 & wait
          readinessProbe:
            exec: {command: [cat, /tmp/started]}
            periodSeconds: 3
            timeoutSeconds: 30
