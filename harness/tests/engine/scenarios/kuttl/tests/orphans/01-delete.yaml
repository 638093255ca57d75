apiVersion: kuttl.dev/v1beta1
kind: TestStep
delete: [{apiVersion: batch/v1, kind: Job, name: once}]
