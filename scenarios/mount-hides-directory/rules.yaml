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
      program: container.?image.orValue('').split('@')[0].find('[^/]*$').split(':')[0]
    when: >-
      item.subPath == '' && !has(item.subPathExpr)
      && (is_of_the_system || path.startsWith('/etc/') && path in ['/etc/' + container.name, '/etc/' + program])
      && (has(volume.configMap) || has(volume.secret) || has(volume.projected))
    note-when: "!is_of_the_system"
    message: >-
      The volume `${{ item.name }}` hides all that the image has in `${{ path }}`, and is read-only. If
      `${{ container.name }}` needs one of those files, or writes there, it fails.
    fix: Mount it on a folder of its own, or mount each file with `subPath`.
