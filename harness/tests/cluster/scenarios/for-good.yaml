format: 1
title: A change that no update can undo, and a case that must not meet it
watch:
  class: storageclass/standard
cases:
  - name: swaps-the-provisioner
    needs: {alone: true}
    steps:
      - kubectl: replace --force -f -
        stdin: {apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: standard}, provisioner: example.com/other}
      - expect: class.provisioner == 'example.com/other'
  - name: comes-after
    steps:
      - expect: class.provisioner != 'example.com/other'
