# The old pod is gone before the new one is created.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: store
spec:
  replicas: 1
  strategy:
    type: Recreate
  selector:
    matchLabels: {app: store}
  template:
    metadata:
      labels: {app: store}
    spec:
      nodeSelector:
        kubernetes.io/os: linux
      terminationGracePeriodSeconds: 60
      containers:
        - name: store
          image: busybox:1.37
          command: [sh, -c, trap exit TERM; sleep 86400 & wait]
          # The journal tells who had the disk, and in which order.
          lifecycle:
            postStart:
              exec: {command: [sh, -c, echo $HOSTNAME opens >> /data/journal]}
            preStop:
              exec: {command: [sh, -c, echo $HOSTNAME closes >> /data/journal]}
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
