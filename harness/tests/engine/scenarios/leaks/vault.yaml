format: 2
title: A second run takes this cluster for an existing one, and reads a Secret of this namespace
cases:
  - name: holds-it
    steps:
      - kubectl: create secret generic vault --from-literal=a=quince-6
      - kubectl: create configmap note --from-literal=a=quince-6
      - script: |
          unset KUBELORE_K8S KUBELORE_PROVIDER
          export VAULT="$NAMESPACE"
          "$PROGRAM" run visitor.yaml --kubeconfig "$KUBECONFIG" --json "$OUT/json" --html "$OUT/html"
          "$PROGRAM" run reader.yaml --kubeconfig "$KUBECONFIG" --set vault="$VAULT" --json "$OUT/read"
        within: 3m
