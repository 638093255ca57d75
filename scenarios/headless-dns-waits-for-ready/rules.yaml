detect:
  - name: unready-peers
    severity: note
    pitfall: peers-never-meet
    mended-by: publish-not-ready
    kinds: Service
    define:
      members: >-
        selected.filter(w, w.kind == 'StatefulSet' && w.spec.?serviceName.orValue('') == object.metadata.name
        && w.spec.replicas > 1 && w.pod.spec.containers.exists(c, has(c.readinessProbe) || has(c.startupProbe)))
    when: object.spec.clusterIP == 'None' && !object.spec.publishNotReadyAddresses && size(members) > 0
    at: object.spec.clusterIP
    message: >-
      The Service `${{ object.metadata.name }}` gives a pod of `${{ members[0].metadata.name }}` its DNS name only once
      it is ready. If they must find each other to get ready, none ever does.
    fix: "Set `publishNotReadyAddresses: true`."
    patch: &publish
      object.spec.publishNotReadyAddresses: true

  - name: old-annotation
    severity: warning
    versions: ">=1.24"
    pitfall: old-annotation
    mended-by: publish-not-ready
    kinds: Service
    when: >-
      string(object.metadata.annotations['service.alpha.kubernetes.io/tolerate-unready-endpoints']) == 'true'
      && !object.spec.publishNotReadyAddresses
    at: object.metadata.annotations['service.alpha.kubernetes.io/tolerate-unready-endpoints']
    message: >-
      From 1.24 the annotation `tolerate-unready-endpoints` does nothing, so the Service `${{ object.metadata.name }}`
      holds back pods that are not ready. If they must find each other through it to get ready, none ever does.
    fix: "Set `publishNotReadyAddresses: true`."
    patch: *publish
