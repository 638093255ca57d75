apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete:
  - {apiVersion: v1, kind: PersistentVolumeClaim, name: taker}
