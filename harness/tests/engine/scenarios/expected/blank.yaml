# With the blanks that charts render, and the status that `kubectl create --dry-run` prints.
apiVersion: v1
kind: Service
metadata:
  name: blank
  annotations:
spec:
  type: NodePort
  clusterIP: ""
  ports: [{port: 80, targetPort: null, nodePort: null}]
status: {loadBalancer: {}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: blank
  annotations:
  labels:
spec:
  replicas: 0
  strategy:
  selector: {matchLabels: {app: blank}}
  template:
    metadata: {labels: {app: blank}, annotations: null}
    spec:
      containers:
        - name: app
          image: busybox:1.37
          imagePullPolicy: ""
          env: [{name: MODE, value: old}, {name: MODE, value: new}]
status: {}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: blank}
spec:
  minAvailable: 1
  selector: {matchLabels: {app: blank}}
status: {currentHealthy: 0, desiredHealthy: 0, disruptionsAllowed: 0, expectedPods: 0}
---
apiVersion: batch/v1
kind: Job
metadata: {name: blank}
spec:
  suspend: true
  parallelism:
  completionMode:
  template:
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "busybox:1.37", terminationMessagePath: ""}]
