apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: taker}
spec: {storageClassName: spare, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
