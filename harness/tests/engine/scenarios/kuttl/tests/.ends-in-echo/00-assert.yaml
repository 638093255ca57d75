apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 3
commands:
  - script: test a = b; echo ok
