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
      securityContext: {runAsNonRoot: true}
      containers:
        - name: web
          image: busybox:1.37
          command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h /etc & wait"]
          ports:
            - {name: http, containerPort: 8080}
