apiVersion: apps/v1
kind: Deployment
metadata:
  name: catalogue
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: catalogue}
  template:
    metadata:
      labels: {app: catalogue}
    spec:
      containers:
        - name: catalogue
          image: busybox:1.37
          command: [/app/catalogue]
          livenessProbe:
            httpGet: {path: /hostname, port: 8080}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 2
          readinessProbe:
            httpGet: {path: /hostname, port: 8080}
            periodSeconds: 2
            timeoutSeconds: 5
