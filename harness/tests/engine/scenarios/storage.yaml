format: 2
title: Claims of the default class, and of a `disk`
watch: {pods: pods, events: events, claims: persistentvolumeclaims, volumes: persistentvolumes}
procedures:
  claim:
    params: [name, mode, class]
    steps:
      - merge:
          apiVersion: v1
          kind: PersistentVolumeClaim
          metadata: {name: "${{ name }}"}
          spec: {storageClassName: "${{ class }}", accessModes: ["${{ mode }}"], resources: {requests: {storage: 1M}}}
  pod:
    params: [name, node]
    steps:
      - merge:
          apiVersion: v1
          kind: Pod
          metadata: {name: "${{ name }}"}
          spec:
            nodeSelector: {kubernetes.io/hostname: "${{ node }}"}
            terminationGracePeriodSeconds: 1
            volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
            containers: [{name: main, image: "busybox:1.37", command: [sleep, "999"], volumeMounts: [{name: data, mountPath: /data}]}]
cases:
  - name: moves
    steps:
      - {call: claim, with: {name: data, mode: ReadWriteOnce, class: "${{ null }}"}}
      - {call: pod, with: {name: first, node: "${{ workers[0] }}"}}
      - eventually: ready(pods[0])
      - kubectl: exec first -- touch /data/kept
      - {call: pod, with: {name: second, node: "${{ workers[1] }}"}}
      - eventually: events.exists(e, e.reason == 'FailedAttachVolume')
      - kubectl: delete pod first
      - eventually: size(pods) == 1 && ready(pods[0])
      - kubectl: exec second -- ls /data/kept
      - let: {volume: "claims[0].spec.volumeName"}
      - kubectl: delete pod/second persistentvolumeclaim/data
      - eventually: "!volumes.exists(v, v.metadata.name == volume)"
  - name: several
    steps:
      - {disk: {size: 32Mi}, as: disk}
      - {call: claim, with: {name: a, mode: ReadWriteOnce, class: "${{ disk.storage_class }}"}}
      - {call: claim, with: {name: b, mode: ReadWriteOnce, class: "${{ disk.storage_class }}"}}
      - {call: claim, with: {name: c, mode: ReadWriteOnce, class: "${{ disk.storage_class }}"}}
      - eventually: size(claims) == 3 && claims.all(c, c.status.phase == 'Bound' && quantity(c.status.capacity.storage) == quantity('32Mi'))
  - name: shared-folder
    steps:
      - {call: claim, with: {name: data, mode: ReadWriteMany, class: "${{ null }}"}}
      - eventually: claims[0].status.phase == 'Bound'
      - {call: pod, with: {name: elsewhere, node: "${{ workers[1] }}"}}
      - eventually: events.exists(e, e.reason == 'FailedScheduling' && e.message.matches('(?i)volume.*affinity'))
