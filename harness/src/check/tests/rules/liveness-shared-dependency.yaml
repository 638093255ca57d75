- title: a probe that calls the database
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: web, labels: {app: web}}
      spec: {containers: [{name: web, livenessProbe: &probe {exec: {command: [pg_isready, -h, db]}}}]}
    - &db {apiVersion: v1, kind: Service, metadata: {name: db}, spec: {selector: {app: db}}}
  finds: [calls-a-service warning web]
- title: by its full name
  objects:
    - {<<: *pod, spec: {containers: [{name: web, livenessProbe: {exec: {command: [curl, "http://db.shop.svc/up"]}}}]}}
    - *db
  finds: [calls-a-service warning web]
- title: its own Service is no dependency
  objects: [*pod, {<<: *db, spec: {selector: {app: web}}}]
  finds: []
- title: the Service is not in the files
  objects: [*pod]
  finds: []
- title: in the readiness probe
  objects: [{<<: *pod, spec: {containers: [{name: web, readinessProbe: *probe, livenessProbe: {tcpSocket: {}}}]}}, *db]
  finds: []
