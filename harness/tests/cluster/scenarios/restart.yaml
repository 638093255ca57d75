format: 2
title: Cases that wait while the test restarts the API server
watch:
  marks: configmaps
define:
  names: marks.map(m, m.metadata.name)
x-steps:
  - &wait
    steps:
      - kubectl: create configmap waiting
      - eventually: "'go' in names"
        within: 8m
cases:
  - name: needs-the-present
    steps: [*wait]
  - name: needs-every-change
    always: ["!('forbidden' in names)"]
    steps: [*wait]
