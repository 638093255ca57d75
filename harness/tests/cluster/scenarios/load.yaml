format: 2
title: An image of the engine's runs in the cluster
watch:
  pods: pods
cases:
  - name: runs
    steps:
      - image: {load: "localhost/kubelore-loaded:1"}
        as: app
      - kubectl: run app --restart=Never --image=${{ app.ref }} -- /bin/sh -c 'echo $FROM'
      - eventually: pods[0].status.phase == 'Succeeded'
      - kubectl: logs app
        as: log
      - expect: log.stdout == 'engine\n' && pods[0].status.containerStatuses[0].imageID.endsWith(app.digest)
