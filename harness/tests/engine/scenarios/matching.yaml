format: 2
title: Partial manifests match what they should
vars: {replicas: 2}
setup:
  - kubectl: create deployment web --image=busybox:1.37 --replicas=0 --port=80 -- sleep 3600
cases:
  - name: file
    steps:
      - kubectl: set resources deployment/web --requests=cpu=10m,memory=1024Ki
      - kubectl: scale deployment/web --replicas=2
      - {match: expected/web.yaml, replace: {$IMAGE: "busybox:1.37"}, as: found}
      - expect: found.objects.map(o, o.kind) == ['Deployment', 'ReplicaSet']
      - {match: {kind: Pod, metadata: {labels: {app: web}}, status: {phase: Running}}, count: 2}
      - kubectl: delete deployment web
      - no-match: [expected/web.yaml]
        replace: {$IMAGE: "busybox:1.37"}
  - name: brief-state
    watch: {web: deployment/web}
    steps:
      - script: while kubectl label deployment web stage=brief; do kubectl label deployment web stage-; done
        background: true
      - match: {kind: Deployment, metadata: {labels: {stage: brief}}}
      - expect: "like(web, {'spec': {'paused': false, 'template': {'spec': {'containers': [{'ports': [{'containerPort': 80}]}]}}}})"
  - name: elsewhere
    steps:
      - match:
          - {apiVersion: v1, kind: Service, metadata: {name: kubernetes, namespace: default}}
          - {kind: Namespace, metadata: {name: "${{ ns }}"}}
  - name: as-it-was-applied
    steps:
      - kubectl: create secret generic s --from-literal=a=b
      - match: {kind: Secret, metadata: {name: s, creationTimestamp: null}, stringData: {a: b}}
      - kubectl: apply -f expected/applied.yaml
      - match: expected/applied.yaml
      - match: [{kind: Deployment}, {kind: Deployment, metadata: {name: idle}}, {kind: Deployment, metadata: {name: idle}}]
      - merge: {apiVersion: v1, kind: ConfigMap, metadata: {generateName: made-, labels: {name: generated}}}
      - {match: {kind: ConfigMap, metadata: {labels: {name: generated}}}, count: 1}
      - {match: {kind: Pod}, count: 0}
      - no-match: {apiVersion: absent.example.org/v1, kind: Absentee}
  - name: generated-or-blank
    steps:
      - kubectl: apply -f expected/blank.yaml
      - match: expected/blank.yaml
