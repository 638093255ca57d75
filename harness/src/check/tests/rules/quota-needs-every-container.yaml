- title: a CronJob's container has requests, and the quota counts limits
  objects:
    - &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: compute}, spec: {hard: {limits.memory: 1Gi}}}
    - apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec: {jobTemplate: {spec: {template: {spec: {containers: [{name: a, resources: {requests: {memory: 1Mi}}}]}}}}}
  finds: [missing-resources error report]
- title: a limit stands in for a request
  objects:
    - &cpu {<<: *quota, spec: {hard: {cpu: 1}}}
    - {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: a, resources: {limits: {cpu: 1}}}]}}
  finds: []
- title: cpu means requests.cpu
  objects: [*cpu, &bare {apiVersion: v1, kind: Pod, metadata: {name: app}, spec: {containers: [{name: a}]}}]
  finds: [missing-resources error app]
- title: a quota on something else
  objects: [{<<: *quota, spec: {hard: {pods: 10, requests.storage: 1Gi}}}, *bare]
  finds: []
- title: a quota in another namespace
  objects: [{<<: *quota, metadata: {name: compute, namespace: other}}, *bare]
  finds: []
- title: the pod is outside the quota's scope
  objects: [{<<: *quota, spec: {hard: {cpu: 1}, scopes: [Terminating]}}, *bare]
  finds: []
- title: a quota for another priority class
  objects:
    - <<: *quota
      spec: {hard: {cpu: 1}, scopeSelector: {matchExpressions: [{scopeName: PriorityClass, operator: In, values: [a]}]}}
    - *bare
  finds: []
- title: a LimitRange's max is its default
  objects:
    - *quota
    - *bare
    - &range
      apiVersion: v1
      kind: LimitRange
      metadata: {name: defaults}
      spec: {limits: [{type: Container, max: {memory: 1Gi}}]}
  finds: []
- title: a default request is no limit
  objects: [*quota, *bare, {<<: *range, spec: {limits: [{type: Container, defaultRequest: {memory: 1Mi}}]}}]
  finds: [missing-resources error app]
- title: resources for the whole pod
  objects: [*quota, {<<: *bare, spec: {resources: {limits: {memory: 1Mi}}, containers: [{name: a}]}}]
  finds: []
