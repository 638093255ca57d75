apiVersion: apps/v1
kind: Deployment
metadata:
  name: notes
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {app: notes}
  template:
    metadata:
      labels: {app: notes}
    spec:
      securityContext: {runAsUser: 1000, runAsGroup: 1000}
      terminationGracePeriodSeconds: 5
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
      containers:
        - name: notes
          image: busybox:1.37
          command:
            - sh
            - -c
            - |
              trap exit TERM
              until mkdir -p /data/db && touch /data/db/lock; do sleep 3; done
              httpd -f -p 8080 -h /data/db & wait
          readinessProbe:
            tcpSocket: {port: 8080}
            periodSeconds: 2
            timeoutSeconds: 5
          volumeMounts:
            - {name: data, mountPath: /data}
