apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands: [{command: ./absent --home=$HOME, background: true}]
