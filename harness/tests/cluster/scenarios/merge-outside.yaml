format: 2
title: A merge into somebody's object
cases:
  - name: patches
    steps:
      - merge: {apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: default, labels: {merged: ours}}}
      - match: {kind: ConfigMap, metadata: {name: shared, namespace: default}}
