# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: retained
    severity: note
    pitfall: old-data-returns
    mended-by: retention-policy
    kinds: StatefulSet
    # Whoever writes `Retain` knows.
    when: >-
      size(object.spec.volumeClaimTemplates) > 0
      && object.spec.persistentVolumeClaimRetentionPolicy.whenDeleted == 'Retain'
      && !written.?spec.?persistentVolumeClaimRetentionPolicy.?whenDeleted.hasValue()
    at: object.spec.volumeClaimTemplates
    message: >-
      The claims of `${{ object.metadata.name }}` stay when it is deleted or uninstalled. A fresh install under the same
      name starts on the old data.
    fix: >-
      Delete the claims when you uninstall. From 1.27, `persistentVolumeClaimRetentionPolicy` says what you want:
      `whenDeleted: Retain`, or `Delete`, which destroys the data with the StatefulSet.

near-misses:
  - title: a claim template
    objects:
      - &db
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec: &claims {template: &bare {spec: {containers: []}}, volumeClaimTemplates: [{metadata: {name: data}}]}
    finds: [retained note db]
  - title: none
    objects: [{<<: *db, spec: {template: *bare}}]
    finds: []
  - title: Retain on purpose
    objects: [{<<: *db, spec: {<<: *claims, persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}}}]
    finds: []
