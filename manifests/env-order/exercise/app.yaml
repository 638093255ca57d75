apiVersion: apps/v1
kind: Deployment
metadata:
  name: peer
spec:
  replicas: 2
  selector:
    matchLabels: {app: peer}
  template:
    metadata:
      labels: {app: peer}
    spec:
      containers:
        - name: peer
          image: busybox:1.37
          command: [sh, -c, 'trap exit TERM; echo "announcing $ADVERTISE_URL"; httpd -f -p 8080 -h /etc & wait']
          env:
            - {name: ADVERTISE_URL, value: "http://$(POD_IP):8080"}
            - {name: LOG_LEVEL, value: info}
            - name: POD_IP
              valueFrom:
                fieldRef: {fieldPath: status.podIP}
