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
      readers: >-
        objects.Workload.filter(w, (objects.Workload[w].pod.spec.containers
        + objects.Workload[w].pod.spec.initContainers).exists(c,
        c.envFrom.exists(s, s.?secretRef.?name.orValue('') == object.metadata.name)
        || c.env.exists(e, like(e, {'valueFrom': {'secretKeyRef': {'name': object.metadata.name, 'key': item}}}))))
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
