format: 2
title: A node has all that a scenario may rely on
needs: {workers: 2}
watch:
  pods: pods
cases:
  - name: network
    needs: {locks: [host-port-18099]}
    steps:
      - kubectl: create -f -
        stdin-file: ../manifests/network.yaml
        replace: {FIRST: "${{ workers[0] }}", SECOND: "${{ workers[1] }}"}
      - eventually: size(pods) == 2 && pods.all(p, ready(p))
      - let: {server: "pods[1].status"}
      - kubectl: exec client -- wget -T 5 -qO- http://${{ server.podIP }} http://${{ server.hostIP }}:18099
        as: direct
      - expect: direct.stdout == 'hello\nhello\n'
      # kube-proxy learns of an endpoint a moment after the pod is ready.
      - kubectl: exec client -- wget -T 2 -qO- http://server
        may-fail: true
        until: result.stdout == 'hello\n'
  - name: registry
    steps:
      - image: {push: "app:1", files: {/greeting: pushed}}
        as: app
      - kubectl: run app --restart=Never --image=${{ app.ref }} -- cat /greeting
      - eventually: pods[0].status.phase == 'Succeeded'
      - kubectl: logs app
        as: log
      - expect: log.stdout == 'pushed' && pods[0].status.containerStatuses[0].imageID.endsWith(app.digest)
  - name: disk
    steps:
      - disk: {size: 64Mi}
        as: disk
      - kubectl: create -f -
        stdin-file: ../manifests/disk.yaml
        replace: {CLASS: "${{ disk.storage_class }}"}
      - eventually: pods[0].status.phase == 'Succeeded'
      - kubectl: logs mounter
        as: log
      - expect: log.stdout.matches('^/dev/[^ ]*loop[0-9]+ /data ext4')
