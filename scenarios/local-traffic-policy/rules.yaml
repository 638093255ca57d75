# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: nodes-without-a-pod
    severity: note
    pitfall: other-nodes-drop
    mended-by: cluster-policy
    kinds: Service
    when: >-
      object.spec.?externalTrafficPolicy.orValue('') == 'Local' && object.spec.type in ['NodePort', 'LoadBalancer']
      && size(selected) > 0 && !selected.exists(w, w.kind == 'DaemonSet')
    at: object.spec.externalTrafficPolicy
    message: >-
      The Service `${{ object.metadata.name }}` answers only on nodes that run a pod of
      `${{ selected[0].metadata.name }}`. If outside traffic is sent to another node, it hangs until a timeout.
    fix: "Set `externalTrafficPolicy: Cluster`, or send traffic only to nodes that have a pod."
    patch:
      object.spec.externalTrafficPolicy: Cluster

near-misses:
  - title: a NodePort before a Deployment
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: {metadata: {labels: {app: web}}, spec: {containers: [{name: a}]}}}
      - &service
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec: &spec {type: NodePort, externalTrafficPolicy: Local, selector: {app: web}}
    finds: [nodes-without-a-pod note web]
  - title: a load balancer
    objects: [*web, {<<: *service, spec: {<<: *spec, type: LoadBalancer}}]
    finds: [nodes-without-a-pod note web]
  - title: a pod on every node
    objects: [{<<: *web, kind: DaemonSet}, *service]
    finds: []
  - title: the default policy
    objects: [*web, {<<: *service, spec: {type: NodePort, selector: {app: web}}}]
    finds: []
