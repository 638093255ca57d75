- title: no tag, and a registry with a port
  objects:
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: {containers: [{name: a, image: "registry:5000/web"}]}}}
  finds: [pulled-anew warning web]
- title: a version that is pulled each time
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:1.2", imagePullPolicy: Always}]}}}}]
  finds: [pulled-anew note web]
- title: a version
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:1.2"}]}}}}]
  finds: []
- title: a moving tag that is pulled once
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:stable"}]}}}}]
  finds: [cached warning web]
- title: a digest
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: "web:latest@sha256:ab"}]}}}}]
  finds: []
- title: never pulled
  objects: [{<<: *web, spec: {template: {spec: {containers: [{name: a, image: web, imagePullPolicy: Never}]}}}}]
  finds: []
- title: an init container
  objects: [{<<: *web, spec: {template: {spec: {containers: [], initContainers: [{name: a, image: web}]}}}}]
  finds: [pulled-anew note web]
- title: a Job runs once
  objects: [{<<: *web, apiVersion: batch/v1, kind: Job}]
  finds: []
