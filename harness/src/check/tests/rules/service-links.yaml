- title: an argument reads the variable of a Service with a dash
  objects:
    - &service {apiVersion: v1, kind: Service, metadata: {name: my-db}, spec: {ports: [{port: 5432}]}}
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: app}
      spec: {containers: [&reader {name: a, args: ["--port=$(MY_DB_PORT)"]}]}
  finds: [port-variable warning app]
- title: a headless Service sets no variables
  objects: [{<<: *service, spec: {clusterIP: None}}, *pod]
  finds: []
- title: no such Service
  objects: [*pod]
  finds: []
- title: the variable that holds the number
  objects: [*service, {<<: *pod, spec: {containers: [{name: a, args: [$MY_DB_SERVICE_PORT, $MY_DB_PORT_5432_TCP]}]}}]
  finds: []
- title: a ConfigMap sets it
  objects:
    - *service
    - &from {<<: *pod, spec: {containers: [{<<: *reader, envFrom: [{prefix: MY_, configMapRef: {name: settings}}]}]}}
    - {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {DB_PORT: "5432"}}
  finds: []
- title: a ConfigMap that is not in the files may set it
  objects: [*service, *from]
  finds: [port-variable note app]
- title: the script sets it
  objects: [*service, {<<: *pod, spec: {containers: [{name: a, args: [MY_DB_PORT=5432; run $MY_DB_PORT]}]}}]
  finds: []
- title: the Service has the program's name
  objects: [*service, {<<: *pod, spec: {containers: [{name: a, image: "example.com:5000/my-db:1"}]}}]
  finds: [port-variable note app]
