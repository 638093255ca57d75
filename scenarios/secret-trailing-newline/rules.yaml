# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: line-end
    severity: warning
    pitfall: encoded-with-echo
    mended-by: string-data
    kinds: Secret
    each: object.stringData.map(k, k) + object.data.filter(k, !(k in object.stringData))
    define:
      is_text: item in object.stringData
      value: "is_text ? object.stringData[item] : string(base64.decode(object.data[item]))"
      readers: readBy.map(r, r.key in ['', item], r.name).sort()
    # One word and a line end. A key with a dot is a file's name, unless a variable is made of it.
    when: value.matches(r'^x+\r?\n$') && (!item.contains('.') || size(readers) > 0)
    note-when: size(readers) == 0
    at: "object.${{ is_text ? 'stringData' : 'data' }}[${{ strings.quote(item) }}]"
    message: >-
      The value of `${{ item }}` ends in a newline${{ size(readers) == 0 ? ''
      : ', and `' + readers[0] + '` gets it as a variable' }}. Unless the program trims it, a password or a token will
      not match.
    fix: >-
      ${{ is_text ? 'Write the value without its line end: as a block, with `|-`.'
      : 'Encode it again with `printf %s VALUE | base64`.' }}

near-misses:
  - title: a variable with a line end
    objects:
      - &secret {apiVersion: v1, kind: Secret, metadata: {name: db}, data: {password: YQo=, user: YQ==}}
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: {containers: [{name: app, env: [{name: A, valueFrom: {secretKeyRef: {name: db, key: password}}}]}]}
    finds: [line-end warning db]
  - title: text, through envFrom
    objects:
      - {<<: *secret, data: {}, stringData: {TOKEN: "a\n"}}
      - {<<: *pod, spec: {containers: [{name: app, envFrom: [{secretRef: {name: db}}]}]}}
    finds: [line-end warning db]
  - title: no variable is made of it
    objects: [{<<: *secret, data: {token: YQo=}}, *pod]
    finds: [line-end note db]
  - title: files, and a value that stringData replaces
    objects: [{<<: *secret, stringData: {password: a, config: "a: b\n", key: "a\nb\n", app.env: "a=b\n"}}, *pod]
    finds: []
