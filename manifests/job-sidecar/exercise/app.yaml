apiVersion: apps/v1
kind: Deployment
metadata:
  name: store
spec:
  replicas: 1
  selector:
    matchLabels: {app: store}
  template:
    metadata:
      labels: {app: store}
    spec:
      containers:
        - name: store
          image: busybox:1.37
          command: [sh, -c, "trap exit TERM; httpd -f -p 8080 -h /etc & wait"]
          ports:
            - {name: http, containerPort: 8080}
---
apiVersion: v1
kind: Service
metadata:
  name: store
spec:
  selector: {app: store}
  ports:
    - {port: 80, targetPort: 8080}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: report
spec:
  schedule: 0 3 * * *
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          terminationGracePeriodSeconds: 2
          containers:
            - name: work
              image: busybox:1.37
              command:
                - sh
                - -c
                - |
                  trap exit TERM
                  until timeout 3 wget -qO- http://127.0.0.1:9000/hostname | grep store; do sleep 1; done
                  echo report written
            - name: tunnel
              image: busybox:1.37
              command: [sh, -c, "trap exit TERM; nc -ll -p 9000 -e nc store 80 & wait"]
