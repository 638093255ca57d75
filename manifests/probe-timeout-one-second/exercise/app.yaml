apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: busybox:1.37
          command: [/app/web]
          readinessProbe:
            httpGet: {path: /cgi-bin/health, port: 8080}
            periodSeconds: 3
            failureThreshold: 2
