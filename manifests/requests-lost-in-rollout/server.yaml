apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  replicas: 1
  strategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: web
          image: busybox:1.37
          # Answers with its pod's name after six seconds, and exits on TERM.
          command:
            - sh
            - -c
            - |
              mkdir -p /www/cgi-bin
              cat > /www/cgi-bin/work <<'END'
              #!/bin/sh
              sleep 6
              printf 'Content-Type: text/plain\r\n\r\n'
              hostname
              END
              chmod +x /www/cgi-bin/work
              trap exit TERM
              httpd -f -p 8080 -h /www & wait
          readinessProbe:
            tcpSocket: {port: 8080}
            periodSeconds: 1
            timeoutSeconds: 5
            failureThreshold: 10
