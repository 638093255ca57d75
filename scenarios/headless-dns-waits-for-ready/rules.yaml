# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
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
    when: object.spec.?clusterIP.orValue('') == 'None' && !object.spec.publishNotReadyAddresses && size(members) > 0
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
    safety: safe
    patch: *publish

near-misses:
  - title: three members with a readiness probe
    objects:
      - &members
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec: &three
          replicas: 3
          serviceName: db
          template: {metadata: {labels: {app: db}}, spec: {containers: [{name: a, readinessProbe: {}}]}}
      - &service {apiVersion: v1, kind: Service, metadata: {name: db}, spec: &spec {clusterIP: None, selector: {app: db}}}
    finds: [unready-peers note db]
  - title: one replica has no peers
    objects: [{<<: *members, spec: {<<: *three, replicas: 1}}, *service]
    finds: []
  - title: another Service gives them their names
    objects: [{<<: *members, spec: {<<: *three, serviceName: peers}}, *service]
    finds: []
  - title: only the old annotation
    objects:
      - &annotated
        <<: *service
        metadata: {name: db, annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: "true"}}
    finds: [old-annotation warning db]
  - title: the annotation and the field
    objects: [*members, {<<: *annotated, spec: {<<: *spec, publishNotReadyAddresses: true}}]
    finds: []
