format: 2
title: Cases that go on once the test has killed a node and the registry
watch:
  marks: configmaps
setup:
  - kubectl: create configmap waiting
  - eventually: marks.exists(m, m.metadata.name == 'go')
    within: 8m
cases:
  - name: needs-the-node
    watch:
      pods: pods
    steps:
      - kubectl: run app --image=busybox:1.37 -- sleep 600
      - eventually: ready(pods[0])
        within: 3s
  - name: sees-nothing-happen
    steps:
      - consistently: "!marks.exists(m, m.metadata.name == 'never')"
        for: 1ms
  - name: needs-the-registry
    steps:
      - image: {push: "app:1"}
        as: app
      - expect: app.digest != ''
