# yaml-language-server: $schema=../../docs/scenario.schema.json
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
    stdin-file: ../../manifests/mount-hides-directory/over-the-folder.yaml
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
      - {<<: *start, stdin-file: ../../manifests/mount-hides-directory/own-folder.yaml}
      - *look
      - &both
        expect: "!hidden && listing.stdout.contains('site.conf')"
        say: Both.

  - name: sub-path
    title: With subPath, the one file lies beside the image's
    role: fix
    steps:
      - {<<: *start, stdin-file: ../../manifests/mount-hides-directory/sub-path.yaml}
      - *look
      - *both
