format: 2
title: A before-all that makes something cluster-wide
before-all:
  - merge: {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: prepared}}
cases:
  - name: finds-it
    steps:
      - match: {kind: ClusterRole, metadata: {name: prepared}}
