# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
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
    stdin-file: ../../manifests/mount-hides-directory/exercise/app.yaml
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
