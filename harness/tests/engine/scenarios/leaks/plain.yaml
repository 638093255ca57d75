format: 2
title: What is not secret is shown
cases:
  - name: postgres
    steps:
      - kubectl: create secret generic db --from-literal=database=shop --from-literal=password=postgres
      - script: |
          kubectl get secret
          kubectl get serviceaccount -n "$NAMESPACE" -o yaml
          echo "shop is down"
          false
