# yaml-language-server: $schema=../docs/scenario.schema.json
format: 2
title: A ConfigMap mounted on a folder hides the files that the image has there
tags: [config]
level: beginner
highlight: [volumeMounts, volumes]
symptoms:
  - No such file or directory
  - Read-only file system
keywords: >-
  files from the image are gone, wiped, overwritten, replaced, erased after mounting a configmap or secret;
  only the mounted file is left; command or script not found, does not exist; enoent erofs filenotfounderror
  modulenotfounderror module nginx mime types etc volumemounts shadowed masked clobbered missing vanished
  empty entrypoint executable stat jarfile ls
about: |
  **What you see.** You add one configuration file from a ConfigMap, and the program no longer starts.
  The other files of that directory have disappeared, and nothing can be written to it.

  **Why.** A volume is mounted over its `mountPath`, and is not merged with it. It seems to overwrite
  the folder: what the image has there is out of sight, and a ConfigMap or Secret volume is read-only.

  **What to do.** Mount it on a folder of its own, such as `conf.d`. If the file must lie beside the
  image's, mount it alone with `subPath`, and know that it then [never updates](subpath-configmap.md).
sources:
  - https://github.com/haproxytech/helm-charts/issues/120

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  hidden: listing.stdout.contains('site.conf') && !listing.stdout.contains('defaults.conf')

x-steps:
  - &start
    kubectl: apply -f -
    stdin-file: ../manifests/mount-hides-directory/over-the-folder.yaml
    replace: {"busybox:1.37": "${{ app.ref }}"}
  - &look
    steps:
      - eventually: running(pod)
        say: The pod runs.
      - kubectl: exec app -- ls -R /etc/app
        as: listing
        ask: The image has defaults.conf, and the ConfigMap site.conf. Which does the container see?

setup:
  - image: {push: "app:v1", files: {/etc/app/defaults.conf: workers 4}}
    as: app
    say: The image brings /etc/app/defaults.conf.

cases:
  - name: files-hidden
    title: The image's file is gone, and the folder is read-only
    role: pitfall
    steps:
      - *start
      - *look
      - expect: hidden
        say: Only the ConfigMap's.
      - kubectl: exec app -- cat /etc/app/defaults.conf
        fails: No such file or directory
        say: This is the error with which the program would stop.
      - kubectl: exec app -- touch /etc/app/generated.conf
        fails: Read-only file system
        say: Nor can an entrypoint write there.

  - name: folder-of-its-own
    title: On a folder of its own, the ConfigMap hides nothing
    role: fix
    steps:
      - {<<: *start, stdin-file: ../manifests/mount-hides-directory/own-folder.yaml}
      - *look
      - &both
        expect: "!hidden && listing.stdout.contains('site.conf')"
        say: Both.

  - name: sub-path
    title: With subPath, the one file lies beside the image's
    role: fix
    steps:
      - {<<: *start, stdin-file: ../manifests/mount-hides-directory/sub-path.yaml}
      - *look
      - *both

exercise:
  title: The server misses a file that its image has
  task: |
    The Deployment `web` crashes since it was given the settings of the ConfigMap `site`. It misses a file, though the
    image's authors insist that the file is there.

    Make it run with the same image, and with both the image's default settings and those of `site`. It shows what it
    has read:

        kubectl exec deployment/web -- wget -qO- http://127.0.0.1:8080/settings
  hints:
    - Read `kubectl logs deployment/web`, and look for that path in `kubectl describe deployment web`.
    - A volume is not merged with the folder on which it is mounted.
    - Mount the ConfigMap on another folder that the server reads, or mount its one file with `subPath`.
  watch:
    web: deployment/web
    pods: pods -l app=web
  define:
    # Every pod is of the latest template.
    up_to_date: >-
      web.status.observedGeneration == web.metadata.generation && web.status.updatedReplicas == web.spec.replicas
      && size(pods) == web.spec.replicas && !pods.exists(p, terminating(p))
    has_restarted: pods.exists(p, p.status.containerStatuses.exists(c, c.restartCount > 0))
  steps:
    - image:
        push: shop:v1
        files:
          /etc/shop/defaults.conf: |
            workers 4
          /app/web: |
            #!/bin/sh
            trap exit TERM
            echo 'reading /etc/shop/defaults.conf, then any site.conf in /etc/shop or /etc/shop/conf.d'
            mkdir -p /tmp/www
            cat /etc/shop/defaults.conf > /tmp/www/settings || exit 1
            cat /etc/shop/site.conf /etc/shop/conf.d/site.conf >> /tmp/www/settings 2> /dev/null
            httpd -f -p 8080 -h /tmp/www & wait
      as: program
    - kubectl: apply -f -
      stdin-file: ../manifests/mount-hides-directory/exercise/app.yaml
      replace: {"busybox:1.37": "${{ program.ref }}"}
    - eventually: has_restarted
    - kubectl: logs deployment/web
      may-fail: true
      until: result.code == 0 && result.stdout.contains('No such file or directory')
  within: 60s
  solved:
    - expect: web != null && web.spec.replicas > 0
      say: The Deployment `web` asks for a pod.
    - expect: web.spec.template.spec.containers.exists(c, c.image == program.ref)
      say: It runs the same image as before.
    - eventually: up_to_date && (rolledOut(web) || has_restarted)
      say: Its pod starts.
    - expect: size(pods) > 0 && pods.all(p, ready(p))
      say: The pod is ready.
    - kubectl: exec deployment/web -- wget -qO- http://127.0.0.1:8080/settings
      may-fail: true
      until: result.code == 0
      within: 15s
      as: shown
      say: The server shows its settings.
    - expect: shown.stdout.contains('workers 4')
      say: It has the image's defaults.
    - expect: shown.stdout.contains('title Corner Shop')
      say: It has the settings of `site`.
  solution:
    - kubectl: >-
        patch deployment web --type=json -p
        '[{"op":"replace","path":"/spec/template/spec/containers/0/volumeMounts/0/mountPath","value":"/etc/shop/conf.d"}]'
      say: The volume hid all that the image has in `/etc/shop`. On a folder of its own it hides nothing.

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
