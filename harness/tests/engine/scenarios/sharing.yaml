format: 2
title: Cases that must not meet, and what they may leave
vars: {mark: unset}
watch:
  nodes: nodes
  classes: priorityclasses -l test=${{ mark }}
  holders: configmaps -A -l holder=${{ mark }}
  role: clusterrole/system:heapster
may-stay-empty: [classes, holders]
x-steps:
  - &hold
    steps:
      - kubectl: create -f -
        stdin: {apiVersion: v1, kind: ConfigMap, metadata: {name: holder, labels: {holder: "${{ mark }}"}}}
      - {consistently: size(holders) == 1, for: 1s}
      - kubectl: delete configmap holder
cases:
  - name: vandal
    needs: {alone: true}
    watch:
      gadgets: gadgets.kubelore.test
    steps:
      - kubectl: label node ${{ workers[0] }} test=${{ mark }}
      - kubectl: taint node ${{ workers[1] }} test=${{ mark }}:NoSchedule
      - kubectl: cordon ${{ workers[2] }}
      - kubectl: create priorityclass ${{ mark }} --value=1
      - kubectl: label priorityclass ${{ mark }} test=${{ mark }}
      - kubectl: label clusterrole system:heapster test=${{ mark }}
      - kubectl: create -f gadget.yaml
      - kubectl: wait --for=condition=Established crd/gadgets.kubelore.test
      - kubectl: create --raw /apis/kubelore.test/v1/namespaces/${{ ns }}/gadgets -f -
        stdin: {apiVersion: kubelore.test/v1, kind: Gadget, metadata: {name: one}}
      - eventually: size(gadgets) == 1 && size(classes) == 1
      - *hold
  - name: as-it-was
    steps:
      - expect: size(workers) == 3 && size(classes) == 0 && !has(role.metadata.labels.test)
      - expect: nodes.all(n, !has(n.metadata.labels.test))
      - {kubectl: get crd gadgets.kubelore.test, fails: NotFound}
  - {name: locked, needs: {locks: [sharing]}, steps: [*hold]}
  - {name: also-locked, needs: {locks: [sharing]}, steps: [*hold]}
  - name: differs
    steps: [record: {namespace: ns}, expect: ns != '']
  - name: makes
    steps: [kubectl: "create clusterrole ${{ mark }} --verb=get --resource=pods", expect: ns != '']
  - name: finds
    steps: [kubectl: "get clusterrole ${{ mark }}", expect: ns != '']
