format: 2
title: Cases that write outside their namespaces in every way, and then wait for the file `go`
vars: {round: r, dir: /nowhere}
procedures:
  wait:
    params: [mark]
    steps:
      - script: |
          touch "$DIR/$MARK"
          until [ -e "$DIR/go" ]; do kubectl get namespaces,nodes,clusterroles; sleep 1; done
        env: {DIR: "${{ dir }}", MARK: "${{ mark }}"}
        within: 8m
before-all:
  - command: helm install ours ../charts/ledger --namespace ${{ round }}-helm --create-namespace
  - merge:
      - {apiVersion: v1, kind: Namespace, metadata: {name: "${{ round }}-merged"}}
      - apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: "things.${{ round }}.test"}
        spec:
          group: ${{ round }}.test
          scope: Namespaced
          names: {plural: things, kind: Thing}
          versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      - {apiVersion: "${{ round }}.test/v1", kind: Thing, metadata: {name: ours, namespace: "${{ round }}-merged"}}
cases:
  - name: merges
    steps:
      - merge:
          - {apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: "${{ round }}-merged"}}
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: shared, namespace: default, labels: {merged: ours}}}
      - {call: wait, with: {mark: merges}}
      - match: {kind: ClusterRole, metadata: {name: "${{ round }}-merged"}}
  - name: scripts
    steps:
      - kubectl: create clusterrole ${{ round }}-script --verb=get --resource=pods
      - kubectl: create clusterrolebinding ${{ round }}-script --clusterrole=cluster-admin --serviceaccount=${{ ns }}:default
      # As an operator in its namespace would.
      - script: |
          token=$(kubectl create token default)
          until kubectl --token="$token" auth can-i create clusterroles; do sleep 0.1; done
          kubectl --token="$token" create clusterrole "$ROUND-operator" --verb=get --resource=pods
        env: {ROUND: "${{ round }}"}
      - kubectl: label configmap shared -n default script=ours
      - kubectl: delete configmap ${{ round }}-doomed -n default
      - {call: wait, with: {mark: scripts}}
      - match: {kind: ClusterRole, metadata: {name: "${{ round }}-operator"}}
