- title: a database proxy beside a CronJob's work
  objects:
    - apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        jobTemplate:
          spec:
            template: &template
              spec: {containers: [&work {name: work}, &proxy {name: db, image: "example.com/cloud-sql-proxy:2"}]}
  finds: [never-ends warning report]
- title: two workers
  objects:
    - &job
      apiVersion: batch/v1
      kind: Job
      metadata: {name: report}
      spec: {template: {spec: {containers: [*work, {name: more}]}}}
  finds: []
- title: the only container is no sidecar
  objects: [{<<: *job, spec: {template: {spec: {containers: [*proxy]}}}}]
  finds: []
- title: the work stops the proxy
  objects: [{<<: *job, spec: {template: {spec: {containers: [{name: work, args: [localhost/quitquitquit]}, *proxy]}}}}]
  finds: []
- title: a Deployment is not meant to end
  objects: [{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {template: *template}}]
  finds: []
- title: a native sidecar
  k8s: "1.29"
  objects:
    - &native
      <<: *job
      spec: {template: {spec: {initContainers: [{<<: *proxy, restartPolicy: Always}], containers: [*work]}}}
  finds: []
- title: a native sidecar before its time
  k8s: "1.28"
  objects: [*native]
  finds: [too-early error report]
