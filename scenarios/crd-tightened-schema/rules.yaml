# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: stricter-field
    severity: warning
    versions: "<1.30"
    pitfall: label-refused
    mended-by: mend-first
    kinds: CustomResourceDefinition
    vars: {upper: [maximum, maxLength, maxItems], lower: [minimum, minLength, minItems]}
    each: object.spec.versions
    define:
      now: item.schema.openAPIV3Schema.properties.spec
      before: oldObject.spec.versions.filter(v, v.name == item.name)[0].schema.openAPIV3Schema.properties.spec
      stricter: >-
        changedSchemas('spec', now, before, 2).filter(f,
        vars.upper.exists(k, k in f.now && (!(k in f.before) || f.now[k] < f.before[k]))
        || vars.lower.exists(k, k in f.now && (!(k in f.before) || f.now[k] > f.before[k]))
        || (has(f.now.pattern) && !has(f.before.pattern))
        || (has(f.now.enum) && !(has(f.before.enum) && sets.contains(f.now.enum, f.before.enum)))
        || f.now.?required.orValue([]).exists(k,
        !(k in f.before.?required.orValue([])) && !f.now.?properties[?k].?default.hasValue()))
        .map(f, f.path).sort()
    when: size(stricter) > 0
    message: >-
      Version ${{ item.name }} of `${{ object.metadata.name }}` gets stricter at `${{ stricter.join('`, `') }}`. If a
      stored object breaks the new schema, any update that leaves it so is refused, even that of a label or a finalizer.
    fix: Mend the stored objects first, or put the stricter schema in a new version.

near-misses:
  - title: a lower maximum
    k8s: "1.29"
    old:
      - &loose
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: pools}
        spec:
          versions:
            - name: v1
              schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {maximum: 50}}}}}}
    objects:
      - &strict
        <<: *loose
        spec:
          versions:
            - name: v1
              schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {maximum: 10}}}}}}
    finds: [stricter-field warning pools]
  - {title: ratcheting, k8s: "1.30", old: [*loose], objects: [*strict], finds: []}
  - {title: a higher maximum, k8s: "1.29", old: [*strict], objects: [*loose], finds: []}
  - title: a required field
    k8s: "1.29"
    old: [*loose]
    objects:
      - <<: *loose
        spec:
          versions:
            - name: v1
              schema: {openAPIV3Schema: {properties: {spec: {required: [size]}}}}
    finds: [stricter-field warning pools]
  - title: one with a default
    k8s: "1.29"
    old: [*loose]
    objects:
      - <<: *loose
        spec:
          versions:
            - name: v1
              schema: {openAPIV3Schema: {properties: {spec: {required: [size], properties: {size: {default: 1}}}}}}
    finds: []
