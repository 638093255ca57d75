detect:
  - name: stricter-field
    severity: warning
    versions: "<1.30"
    pitfall: label-refused
    mended-by: mend-first
    kinds: CustomResourceDefinition
    each: object.spec.versions
    define:
      # Each is a field with its new schema and its old one: `spec`, and two levels below it.
      top: >-
        [{'path': 'spec', 'now': item.schema.openAPIV3Schema.properties.spec,
        'before': oldObject.spec.versions.filter(v, v.name == item.name)[0].schema.openAPIV3Schema.properties.spec}]
        .filter(f, f.now != f.before)
      second: >-
        top.map(f, f.now.?properties.orValue({})
        .filter(k, k in f.before.?properties.orValue({}) && f.now.properties[k] != f.before.properties[k])
        .map(k, {'path': f.path + '.' + k, 'now': f.now.properties[k], 'before': f.before.properties[k]})).flatten()
      third: >-
        second.map(f, f.now.?properties.orValue({})
        .filter(k, k in f.before.?properties.orValue({}) && f.now.properties[k] != f.before.properties[k])
        .map(k, {'path': f.path + '.' + k, 'now': f.now.properties[k], 'before': f.before.properties[k]})).flatten()
      stricter: >-
        (top + second + third).filter(f,
        ['maximum', 'maxLength', 'maxItems'].exists(k, k in f.now && (!(k in f.before) || f.now[k] < f.before[k]))
        || ['minimum', 'minLength', 'minItems'].exists(k, k in f.now && (!(k in f.before) || f.now[k] > f.before[k]))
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
