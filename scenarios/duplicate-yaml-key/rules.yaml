# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: replaced
    severity: error
    pitfall: first-block-lost
    mended-by: one-block
    each: source.duplicates
    when: has(item.path)
    at: ${{ item.path }}
    message: >-
      The key `${{ item.key }}` is in this map twice, with different values. kubectl keeps the last and drops the first
      without a word, and stricter tools refuse the file.
    fix: Merge the two into one `${{ item.key }}`.

near-misses:
  - title: each key once
    objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}]
    finds: []
  - title: a key twice
    objects: ["{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b, a: c}}"]
    finds: [replaced error settings]
  - title: twice with the same value
    objects: ["{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b, a: b}}"]
    finds: []
