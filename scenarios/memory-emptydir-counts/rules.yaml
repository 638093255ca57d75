# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: over-the-limit
    severity: note
    pitfall: killed-by-its-files
    mended-by: [on-disk, size-limit]
    each: pod.spec.volumes
    define:
      writers: >-
        pod.spec.containers.filter(c, quantity(c.resources.limits.?memory.orValue('0')).sign() > 0
        && c.volumeMounts.exists(m, m.name == item.name && !m.readOnly)
        && (!has(item.emptyDir.sizeLimit)
        || quantity(string(item.emptyDir.sizeLimit)) >= quantity(c.resources.limits.memory)))
      limit: writers[0].resources.limits.memory
      path: writers[0].volumeMounts.filter(m, m.name == item.name)[0].mountPath
      half: string(math.greatest(1, int(quantity(limit).asApproximateFloat() / 2097152.0))) + 'Mi'
    when: item.emptyDir.medium == 'Memory' && size(writers) > 0
    message: >-
      Files in `${{ path }}` count against the ${{ limit }} of memory that `${{ writers[0].name }}` may use, and the
      volume `${{ item.name }}` has no `sizeLimit` below that. If they grow, the container is OOMKilled.
    fix: "Set a `sizeLimit` well under the limit, such as ${{ half }}, or remove `medium: Memory`."
    patch:
      pod.spec.volumes[${{ index }}].emptyDir.sizeLimit: ${{ half }}

near-misses:
  - title: no sizeLimit
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: &spec
          volumes: [{name: v, emptyDir: {medium: Memory}}]
          containers:
            - &app {name: app, resources: {limits: {memory: 1Gi}}, volumeMounts: [{name: v, mountPath: /dev/shm}]}
    finds: [over-the-limit note app]
  - title: a sizeLimit above the limit
    objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 2Gi}}]}}]
    finds: [over-the-limit note app]
  - title: a sizeLimit below it
    objects: [{<<: *pod, spec: {<<: *spec, volumes: [{name: v, emptyDir: {medium: Memory, sizeLimit: 64Mi}}]}}]
    finds: []
  - title: a folder for keys
    objects: [{<<: *pod, spec: {<<: *spec, containers: [{<<: *app, volumeMounts: [{name: v, mountPath: /keys}]}]}}]
    finds: [over-the-limit note app]
  - title: no limit, or only a reader
    objects:
      - <<: *pod
        spec:
          <<: *spec
          containers:
            - {<<: *app, resources: {}}
            - {<<: *app, name: reader, volumeMounts: [{name: v, mountPath: /tmp, readOnly: true}]}
    finds: []
