format: 2
title: A program of the `before-all` logs what one case gives it
before-all:
  - script: touch "$DIR/given"; exec tail -f "$DIR/given"
    background: true
cases:
  - name: logs-in
    vars-from-env: {value: VALUE}
    secret-vars: [value]
    steps:
      - script: echo "told $VALUE" >> "$DIR/given"
      - script: sleep 600
        within: 10m
  - name: fails
    vars-from-env: {value: VALUE}
    secret-vars: [value]
    steps:
      - command: "false"
