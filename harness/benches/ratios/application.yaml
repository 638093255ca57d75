apiVersion: apps/v1
kind: Deployment
metadata:
  name: NAME
  labels: {app: NAME, team: shop}
spec:
  strategy: {type: STRATEGY}
  selector:
    matchLabels: {team: shop, app: NAME}
  template:
    metadata:
      labels: {team: shop, app: NAME}
    spec:
      securityContext: {runAsUser: 1000, runAsNonRoot: true, fsGroup: 1000}
      containers:
        - name: server
          image: example.com/NAME:1.4.2
          args: [--port=8080]
          ports:
            - {name: http, containerPort: 8080}
            - {name: metrics, containerPort: 9090}
          env:
            - {name: HOST, value: NAME}
            - {name: ADDRESS, value: "http://$(HOST):8080"}
            - {name: LOG_LEVEL, value: info}
          envFrom:
            - configMapRef: {name: NAME}
          resources:
            requests: {cpu: 100m, memory: 128Mi}
            limits: {memory: 256Mi}
          readinessProbe:
            httpGet: {path: /ready, port: http}
          livenessProbe:
            httpGet: {path: /alive, port: http}
            initialDelaySeconds: 30
          volumeMounts:
            - {name: data, mountPath: /data}
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: NAME}
---
apiVersion: v1
kind: Service
metadata:
  name: NAME
spec:
  selector: {team: shop, app: NAME}
  ports:
    - {name: http, port: 80, targetPort: http}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: NAME
data: {COLOUR: blue, SIZE: large}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: NAME
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: {storage: 1Gi}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: NAME
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {team: shop, app: NAME}
