apiVersion: v1
kind: Secret
metadata:
  name: database
data:
  password: c3dvcmRmaXNoCg==
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: database
spec:
  replicas: 1
  selector:
    matchLabels: {app: database}
  template:
    metadata:
      labels: {app: database}
    spec:
      containers:
        - name: database
          image: busybox:1.37
          command: [/app/database]
---
apiVersion: v1
kind: Service
metadata:
  name: database
spec:
  selector: {app: database}
  ports:
    - {port: 80, targetPort: 8080}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: orders
spec:
  replicas: 1
  selector:
    matchLabels: {app: orders}
  template:
    metadata:
      labels: {app: orders}
    spec:
      containers:
        - name: orders
          image: busybox:1.37
          command: [/app/orders]
          env:
            - name: PASSWORD
              valueFrom:
                secretKeyRef: {name: database, key: password}
