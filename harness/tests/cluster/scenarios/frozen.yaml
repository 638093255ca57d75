format: 2
title: A case that never ends, with a disk and a frozen node to undo
cases:
  - name: hangs
    steps:
      - disk: {size: 64Mi}
      - node: {freeze: "${{ workers[0] }}"}
      - sleep: 9m
      - expect: "false"
