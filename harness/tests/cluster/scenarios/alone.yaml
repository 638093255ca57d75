format: 2
title: A case that marks a node, and then hangs in a step or in its clean-up
needs: {alone: true}
watch:
  marks: configmaps
define:
  go: marks.exists(m, m.metadata.name == 'go')
cases:
  - name: hangs
    steps:
      - kubectl: label node worker marked=yes
      - kubectl: taint node worker marked=yes:NoSchedule
      - kubectl: create clusterrole made --verb=get --resource=pods
      - kubectl: create configmap waiting
      - eventually: go
        within: 8m
    cleanup:
      - kubectl: create configmap cleaning
      - kubectl: get configmaps --watch
        within: 8m
