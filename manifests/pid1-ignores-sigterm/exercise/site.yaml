apiVersion: apps/v1
kind: Deployment
metadata:
  name: site
spec:
  replicas: 1
  selector:
    matchLabels: {app: site}
  template:
    metadata:
      labels: {app: site}
    spec:
      terminationGracePeriodSeconds: 60
      containers:
        - name: site
          image: busybox:1.37
          command: [httpd, -f, -p, "8080", -h, /etc]
