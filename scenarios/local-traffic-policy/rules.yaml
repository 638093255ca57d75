detect:
  - name: nodes-without-a-pod
    severity: warning
    # A cloud's load balancer checks each node, and steers around those without a pod.
    note-when: object.spec.type == 'LoadBalancer'
    pitfall: other-nodes-drop
    mended-by: cluster-policy
    kinds: Service
    when: >-
      object.spec.externalTrafficPolicy == 'Local' && object.spec.type in ['NodePort', 'LoadBalancer']
      && size(selected) > 0 && !selected.exists(w, w.kind == 'DaemonSet')
    at: object.spec.externalTrafficPolicy
    message: >-
      The Service `${{ object.metadata.name }}` answers only on nodes that run a pod of
      `${{ selected[0].metadata.name }}`. If outside traffic is sent to another node, it hangs until a timeout.
    fix: "Set `externalTrafficPolicy: Cluster`, or send traffic only to nodes that have a pod."
    patch:
      object.spec.externalTrafficPolicy: Cluster
