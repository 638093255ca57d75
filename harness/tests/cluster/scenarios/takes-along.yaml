format: 2
title: A case's deletions would take along what is someone else's
vars: {theirs: /nowhere}
cases:
  - name: deletes
    steps:
      - script: |
          namespace=$(kubectl get serviceaccount default -o 'jsonpath={.metadata.namespace}')
          uid=$(kubectl get namespace "$namespace" -o 'jsonpath={.metadata.uid}')
          kubectl --kubeconfig="$THEIRS" create -f - << YAML
          apiVersion: v1
          kind: ConfigMap
          metadata:
            name: dependent
            namespace: default
            ownerReferences: [{apiVersion: v1, kind: Namespace, name: $namespace, uid: $uid}]
          ---
          apiVersion: v1
          kind: Endpoints
          metadata: {name: by-hand, namespace: default}
          YAML
          kubectl create -n default -f - << YAML
          apiVersion: v1
          kind: Service
          metadata: {name: by-hand}
          spec: {ports: [port: 80]}
          YAML
        env: {THEIRS: "${{ theirs }}"}
      - merge:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: taker}
          spec: {storageClassName: scripted, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Mi}}}
      - kubectl: wait pv/scripted --for=jsonpath={.spec.persistentVolumeReclaimPolicy}=Retain
      - kubectl: delete pvc/taker
      - no-match: {apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: taker}}
