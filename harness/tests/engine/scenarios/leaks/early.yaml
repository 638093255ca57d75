format: 2
title: Each failure has a value that is in no Secret yet
cases:
  - name: before-the-secret
    steps:
      - script: sed 's/pin=/told /' pin.env; false
  - name: helm-fails
    steps:
      - command: helm install shop ./chart --set motto=quincejam --set image=busybox
  - name: makes-the-secret
    steps:
      - kubectl: create secret generic pin --from-env-file=pin.env
      - command: "true"
