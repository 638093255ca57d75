format: 2
title: False claims by partial manifests
within: 1s
setup:
  - {kubectl: apply -f expected/applied.yaml, within: 1m}
cases:
  - {name: one-for-two, steps: [match: [{kind: Service}, {kind: Service, metadata: {name: idle}}]]}
  - {name: count-of-none, steps: [{match: {kind: Service}, count: 0}]}
  - name: absent-block
    steps: [match: {kind: Deployment, spec: {template: {spec: {containers: [livenessProbe: {initialDelaySeconds: 0}]}}}}]
  - {name: port-as-text, steps: [no-match: {kind: Service, spec: {ports: [targetPort: "81"]}}]}
  - {name: no-base64, steps: [no-match: {kind: Secret, data: {word: not-encoded}}]}
  - {name: plain-as-base64, steps: [no-match: {kind: Secret, data: {word: swordfish123}}]}
  - {name: no-name, steps: [no-match: {kind: Service, metadata: {name: null}}]}
  - {name: pattern, steps: [no-match: {kind: Service, metadata: {name: "id*"}}]}
  - {name: other-group, steps: [no-match: {apiVersion: example.org/v1, kind: Deployment}]}
  - name: maybe-filled-in
    steps:
      - {kubectl: apply -f expected/blank.yaml, within: 1m}
      - no-match: {apiVersion: batch/v1, kind: Job, metadata: {name: blank}, spec: {parallelism: null}}
  - name: blank-of-its-own
    steps:
      - merge: &plain {apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {ports: [{port: 80}], clusterIP: null}}
        within: 1m
      - match: *plain
      - match: {apiVersion: v1, kind: Service, metadata: {name: plain}, spec: {clusterIP: null, ports: [{port: 80}]}}
        within: 1s
  - name: wildcard
    steps:
      - merge: {apiVersion: rbac.authorization.k8s.io/v1, kind: Role, metadata: {name: all}, rules: [{apiGroups: [""], resources: [pods], verbs: ["*"]}]}
        within: 1m
      - no-match: {kind: Role, rules: [verbs: [delete]]}
  - name: implied-operator
    steps:
      - kubectl: 'patch deployment idle -p ''{"spec":{"template":{"spec":{"tolerations":[{"key":"a","value":"b"}]}}}}'''
        within: 1m
      - no-match: {kind: Deployment, spec: {template: {spec: {tolerations: [{key: a, operator: Equal}]}}}}
