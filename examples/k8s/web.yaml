apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: example.com/shop/web:2.4.1
          env:
            - name: DATABASE_URL
              value: postgres://$(DATABASE_HOST)/shop
            - name: DATABASE_HOST
              value: db
          readinessProbe:
            httpGet: {path: /healthz, port: 8080}
