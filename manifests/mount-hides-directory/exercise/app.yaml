apiVersion: v1
kind: ConfigMap
metadata:
  name: site
data:
  site.conf: |
    title Corner Shop
---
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
      volumes:
        - name: site
          configMap: {name: site}
      containers:
        - name: web
          image: busybox:1.37
          command: [/app/web]
          readinessProbe:
            tcpSocket: {port: 8080}
            periodSeconds: 2
          volumeMounts:
            - {name: site, mountPath: /etc/shop}
