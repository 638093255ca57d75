apiVersion: kuttl.dev/v1beta1
kind: TestStep
commands:
  - script: cat ../../pin.env; cat ../../pin.env >&2; sleep 600
    background: true
    skipLogOutput: true
  - command: cat ../../pin.env
    skipLogOutput: true
  - script: 'cat ../../pin.env; echo "Warning: $(cat ../../pin.env)" >&2; exit 3'
    skipLogOutput: true
