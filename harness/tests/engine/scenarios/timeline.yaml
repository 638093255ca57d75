format: 2
title: What a report tells of the watched objects
watch:
  paint: configmap/paint
  login: secret/login
setup:
  - kubectl: create configmap paint --from-literal=colour=red
cases:
  - name: seen
    steps:
      - kubectl: apply -f -
        stdin: {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {word: abc}}
      - kubectl: patch configmap paint -p '{"data":{"colour":"green"}}'
      - expect: paint.data.colour == 'green' && login != null
      - measure: {took: duration('1500ms'), count: 2}
  - name: broken
    always: [paint.data.colour == 'red']
    steps:
      - script: kubectl patch configmap paint -p '{"data":{"colour":"green"}}' && sleep 600
