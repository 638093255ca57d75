- title: one finding for a container's probes
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: {containers: [{name: a, livenessProbe: {httpGet: {port: 80}}, readinessProbe: {httpGet: {port: 80}}}]}
  finds: [one-second note app]
- title: a program that is slow to start
  objects: [{<<: *pod, spec: {containers: [{name: a, livenessProbe: {exec: {command: [sh, -c, rabbitmqctl status]}}}]}}]
  finds: [one-second warning app]
- title: the kernel answers a TCP probe, and the other has time
  objects:
    - <<: *pod
      spec:
        containers:
          - {name: a, livenessProbe: {tcpSocket: {port: 80}}, readinessProbe: {httpGet: {port: 80}, timeoutSeconds: 5}}
  finds: []
