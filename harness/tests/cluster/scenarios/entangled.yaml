format: 2
title: A case whose end would take other people's things with it
vars: {round: r, theirs: /nowhere}
cases:
  - name: entangled
    steps:
      - merge:
          - apiVersion: v1
            kind: PersistentVolumeClaim
            metadata: {name: taker}
            spec: {storageClassName: "${{ round }}", accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
          - apiVersion: apiextensions.k8s.io/v1
            kind: CustomResourceDefinition
            metadata: {name: "sites.${{ round }}.test"}
            spec:
              group: ${{ round }}.test
              scope: Cluster
              names: {plural: sites, kind: Site}
              versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
          - {apiVersion: "${{ round }}.test/v1", kind: Site, metadata: {name: needed}}
          - {apiVersion: "${{ round }}.test/v1", kind: Site, metadata: {name: idle}}
          - {apiVersion: v1, kind: ConfigMap, metadata: {name: "${{ round }}", namespace: default}, data: {both: new, ours: new}}
          - {apiVersion: v1, kind: ServiceAccount, metadata: {name: "${{ round }}", namespace: default}}
          - apiVersion: autoscaling/v2
            kind: HorizontalPodAutoscaler
            metadata: {name: "${{ round }}", namespace: default}
            spec: {maxReplicas: 3}
          - apiVersion: apps/v1
            kind: Deployment
            metadata: {name: "${{ round }}", namespace: default}
            spec:
              selector: {matchLabels: {app: "${{ round }}"}}
              template:
                metadata: {labels: {app: "${{ round }}"}}
                spec: {nodeSelector: {no-such: node}, containers: [{name: main, image: "busybox:1.37"}]}
      - script: |
          uid=$(kubectl get "sites.$ROUND.test" needed -o 'jsonpath={.metadata.uid}')
          kubectl apply --server-side --kubeconfig="$THEIRS" -n default -f - << YAML
          apiVersion: v1
          kind: Secret
          metadata:
            name: $ROUND
            ownerReferences: [{apiVersion: $ROUND.test/v1, kind: Site, name: needed, uid: $uid, controller: true}]
          ---
          apiVersion: v1
          kind: ConfigMap
          metadata: {name: $ROUND}
          data: {both: new}
          ---
          apiVersion: v1
          kind: Secret
          metadata: {name: $ROUND-login, annotations: {kubernetes.io/service-account.name: $ROUND}}
          type: kubernetes.io/service-account-token
          YAML
        env: {ROUND: "${{ round }}", THEIRS: "${{ theirs }}"}
      - match:
          - {kind: PersistentVolumeClaim, metadata: {name: taker}, status: {phase: Bound}}
          - {kind: Pod, metadata: {namespace: default, labels: {app: "${{ round }}"}}}
