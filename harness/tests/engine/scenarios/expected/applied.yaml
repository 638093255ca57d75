# With all that a chart or a generator writes, and that the server leaves out or spells otherwise.
apiVersion: apps/v1
kind: Deployment
metadata: {name: idle, creationTimestamp: null, annotations: {}, labels: {}}
spec:
  replicas: 0
  paused: false
  minReadySeconds: 0
  strategy: {}
  selector: {matchLabels: {app: idle}}
  template:
    metadata: {labels: {app: idle}, annotations: {}}
    spec:
      hostNetwork: false
      priorityClassName: ""
      securityContext: null
      nodeSelector: {}
      tolerations: []
      volumes: [{name: scratch, emptyDir: {medium: "", sizeLimit: 0.5Gi}}]
      containers:
        - name: idle
          image: busybox:1.37
          args: [--from, "1", --to, "9"]
          tty: false
          env: [{name: BLANK, value: ""}]
          resources: {limits: {}, requests: {cpu: 0.1}}
          volumeMounts: [{name: scratch, mountPath: /scratch, readOnly: false, subPath: ""}]
          readinessProbe: {tcpSocket: {port: 80}, initialDelaySeconds: 0}
status: {}
---
apiVersion: v1
kind: Service
metadata: {name: idle}
spec: {selector: {}, publishNotReadyAddresses: false, ports: [{name: "", port: 80, targetPort: 8080}]}
---
apiVersion: v1
kind: Secret
metadata: {name: idle}
data: {}
stringData: {word: swordfish123}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: idle}
data: {}
