format: 2
title: A case whose objects come to hold other people's data
vars: {theirs: /nowhere, volume: none}
procedures:
  database:
    params: [name, policy]
    steps:
      - kubectl: create -n shop -f -
        stdin:
          apiVersion: apps/v1
          kind: StatefulSet
          metadata: {name: "${{ name }}"}
          spec:
            selector: {matchLabels: {app: "${{ name }}"}}
            persistentVolumeClaimRetentionPolicy: {whenDeleted: "${{ policy }}"}
            volumeClaimTemplates:
              - {metadata: {name: data}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}}
            template:
              metadata: {labels: {app: "${{ name }}"}}
              spec:
                terminationGracePeriodSeconds: 1
                containers: [{name: main, image: "busybox:1.37", command: [sleep, "999"]}]
  claim:
    params: [name]
    steps:
      - kubectl: create -n shop -f -
        stdin:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: "${{ name }}"}
          spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}
cases:
  - name: serves
    steps:
      - {call: database, with: {name: adopter, policy: Delete}}
      - {call: database, with: {name: keeper, policy: Retain}}
      - {call: claim, with: {name: lent}}
      - script: |
          kubectl run guest -n shop --image=busybox:1.37 --restart=Never --kubeconfig="$THEIRS" \
            --overrides='{"spec": {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": "lent"}}]}}'
          kubectl delete pod guest -n shop --kubeconfig="$THEIRS"
        env: {THEIRS: "${{ theirs }}"}
      # As an operator would, for their object.
      - {call: claim, with: {name: served}}
      - kubectl: label things.crowded.test theirs -n shop served=yes
      - kubectl: delete pod once -n shop
      - kubectl: delete persistentvolumeclaim doomed -n shop
      # Their volume loses its claim, and is to keep its data.
      - kubectl: patch persistentvolume ${{ volume }} -p '{"spec":{"persistentVolumeReclaimPolicy":"Retain"}}'
      - kubectl: delete persistentvolumeclaim moved -n shop
      - kubectl: scale statefulset scaled -n shop --replicas=1
      - merge:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: retained}
          spec: {storageClassName: kept, accessModes: [ReadWriteOnce], resources: {requests: {storage: 16Mi}}}
      - match: {kind: PersistentVolumeClaim, metadata: {name: retained}, status: {phase: Bound}}
      - match:
          - {kind: PersistentVolumeClaim, metadata: {name: data-adopter-0, namespace: shop, ownerReferences: [name: adopter]}}
          - {kind: PersistentVolumeClaim, metadata: {name: data-keeper-0, namespace: shop}}
