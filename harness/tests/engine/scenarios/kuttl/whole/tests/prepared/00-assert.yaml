apiVersion: suite.kubelore.test/v1
kind: Knob
metadata: {name: shared, namespace: default, labels: {by: default}}
