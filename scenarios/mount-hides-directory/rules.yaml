# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: over-a-folder
    severity: warning
    pitfall: files-hidden
    mended-by: [folder-of-its-own, sub-path]
    each: container.volumeMounts
    define:
      volume: pod.spec.volumes.filter(v, v.name == item.name)[0]
      path: "item.mountPath.endsWith('/') ? item.mountPath.substring(0, size(item.mountPath) - 1) : item.mountPath"
      is_of_the_system: path in ['/etc', '/bin', '/sbin', '/lib', '/usr', '/usr/bin', '/usr/sbin', '/usr/lib']
      program: image(container).name
    when: >-
      item.subPath == '' && !has(item.subPathExpr)
      && (is_of_the_system || path.startsWith('/etc/') && path in ['/etc/' + container.name, '/etc/' + program])
      && (has(volume.configMap) || has(volume.secret) || has(volume.projected))
    note-when: "!is_of_the_system"
    message: >-
      The volume `${{ item.name }}` hides all that the image has in `${{ path }}`, and is read-only. If
      `${{ container.name }}` needs one of those files, or writes there, it fails.
    fix: Mount it on a folder of its own, or mount each file with `subPath`.

near-misses:
  - title: over /etc, and over the program's own folder
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          volumes: &volumes [{name: v, configMap: {name: site}}, {name: empty, emptyDir: {}}]
          containers:
            - {name: a, volumeMounts: [{name: v, mountPath: /etc/}]}
            - {name: b, image: "example.com:5000/nginx:1.27", volumeMounts: [{name: v, mountPath: /etc/nginx}]}
    finds: [over-a-folder warning web, over-a-folder note web]
  - title: a folder of its own, one file, and a folder to write in
    objects:
      - <<: *pod
        spec:
          volumes: *volumes
          containers:
            - name: nginx
              volumeMounts:
                - {name: v, mountPath: /etc/nginx/conf.d}
                - {name: v, mountPath: /etc/nginx/site.conf, subPath: site.conf}
                - {name: empty, mountPath: /etc/nginx}
    finds: []
