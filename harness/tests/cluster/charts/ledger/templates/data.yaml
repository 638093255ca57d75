apiVersion: v1
kind: Secret
metadata:
  name: {{ .Release.Name }}
  labels:
    value: {{ .Release.Name }}
---
apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  selector: {app: ledger}
  ports: [port: 80]
---
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ .Release.Name }}
spec:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: main, image: "busybox:1.37", command: ["true"]}]
