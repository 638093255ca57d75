- title: programs and scripts that idle
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        containers:
          - &sleep {name: a, command: [/bin/sleep], args: [infinity]}
          - {name: b, command: [sh, -c, "setup && tail -f /dev/null"]}
          - {name: c, command: [/bin/bash, -ec, "while true; do sync; sleep 60; done\n"]}
  finds: [no-handler warning app, no-handler warning app, no-handler warning app]
- title: a trap, a wait before the server, and an entrypoint that is not known
  objects:
    - <<: *pod
      spec:
        containers:
          - {name: a, command: [sh, -c, "trap exit TERM; while true; do sleep 1; done"]}
          - {name: b, command: [sh, -c, "sleep 5; exec server"]}
          - {name: c, args: [sleep, infinity]}
  finds: []
- title: not PID 1, hardly any grace, or meant to end
  objects:
    - {<<: *pod, metadata: {name: a}, spec: {containers: [*sleep], hostPID: true}}
    - {<<: *pod, metadata: {name: b}, spec: {containers: [*sleep], terminationGracePeriodSeconds: 1}}
    - {<<: *pod, metadata: {name: c}, spec: {containers: [*sleep], restartPolicy: Never}}
  finds: []
