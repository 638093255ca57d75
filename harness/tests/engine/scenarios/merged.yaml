format: 2
title: What merging.yaml has left
cases:
  - name: only-what-it-did-not-create
    steps:
      - match: {kind: ServiceAccount, metadata: {name: default, namespace: kube-public, labels: null}}
        within: 1s
      - no-match:
          - {kind: ConfigMap, metadata: {name: merging-ours, namespace: default}}
          - {kind: ClusterRole, metadata: {name: "merging:ours"}}
        within: 1s
