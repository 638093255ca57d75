format: 2
title: merge creates, patches and removes what it created elsewhere
vars: {word: sesame-1234}
cases:
  - name: creates-then-patches
    steps:
      - merge: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {kept: one, changed: one, dropped: one}}
      - merge: {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {changed: "${{ ns }}", dropped: null}}
      - match: {kind: ConfigMap, metadata: {name: a}, data: {kept: one, changed: "${{ ns }}", dropped: null}}
  - name: hides-a-secret
    steps:
      - merge:
          - {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {one: first-5678}}
          - {apiVersion: v1, kind: Secret, metadata: {name: a}, stringData: {two: "${{ word }}"}}
      - match: {kind: Secret, metadata: {name: a}, stringData: {one: first-5678, two: "${{ word }}"}}
  - name: outside-its-namespace
    steps:
      - merge:
          - {apiVersion: v1, kind: ServiceAccount, metadata: {name: default, namespace: kube-public, labels: {merging: ours}}}
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: merging-ours, namespace: default}}
          - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "merging:ours"}}
      - match: {kind: ServiceAccount, metadata: {name: default, namespace: kube-public, labels: {merging: ours}}}
