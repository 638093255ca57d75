- title: a database proxy
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec:
        containers:
          - &app {name: app, env: [{name: DATABASE_HOST, value: 127.0.0.1}]}
          - &db {name: db, image: "example.com/cloud-sql-proxy:2"}
  finds: [race warning app]
- title: a hook holds back only what comes after it
  objects:
    - {<<: *pod, spec: {containers: [&waits {<<: *db, lifecycle: {postStart: {exec: {command: [wait]}}}}, *app]}}
    - {<<: *pod, metadata: {name: late}, spec: {containers: [*app, *waits]}}
  finds: [race warning late]
- title: another proxy
  objects:
    - <<: *pod
      spec: {containers: [&web {name: app, args: ["localhost:8080"]}, {name: proxy, ports: [{containerPort: 8080}]}]}
  finds: [race note app]
- title: a proxy in front of the application
  objects: [{<<: *pod, spec: {containers: [*web, {name: proxy, args: ["--upstream=http://localhost:8080"]}]}}]
  finds: []
