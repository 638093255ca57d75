# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: second-default
    severity: warning
    # It may be the cluster's only one.
    note-when: size(defaults) == 1
    pitfall: claim-without-a-class
    mended-by: keep-one-default
    kinds: StorageClass
    define:
      marks: "['storageclass.kubernetes.io/is-default-class', 'storageclass.beta.kubernetes.io/is-default-class']"
      own: marks.filter(k, string(object.metadata.annotations[?k].orValue('')) == 'true')
      defaults: >-
        objects.StorageClass.filter(n,
        marks.exists(k, string(objects.StorageClass[n].metadata.annotations[?k].orValue('')) == 'true')).sort()
      rivals: defaults.filter(n, n != object.metadata.name)
    when: size(own) > 0
    at: object.metadata.annotations[${{ strings.quote(own[0]) }}]
    message: >-
      The class `${{ object.metadata.name }}` is marked as the default${{ size(rivals) > 0
      ? ', and so is `' + rivals[0] + '`. If both are in one cluster' : '. If the cluster has another' }}, a claim
      that names no class ${{ version.minor < 26 ? 'is refused' : 'gets whichever is newer' }}.
    fix: Take the mark off all classes but one.
    patch:
      object.metadata.annotations['storageclass.kubernetes.io/is-default-class']: null
      object.metadata.annotations['storageclass.beta.kubernetes.io/is-default-class']: null

near-misses:
  - title: one default
    objects:
      - &class
        apiVersion: storage.k8s.io/v1
        kind: StorageClass
        metadata: {name: fast, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
    finds: [second-default note fast]
  - title: two, of which one has the beta mark
    objects:
      - *class
      - {<<: *class, metadata: {name: slow, annotations: {storageclass.beta.kubernetes.io/is-default-class: "true"}}}
    finds: [second-default warning fast, second-default warning slow]
  - title: the mark says false
    objects: [{<<: *class, metadata: {name: slow, annotations: {storageclass.kubernetes.io/is-default-class: "false"}}}]
    finds: []
