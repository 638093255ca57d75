apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: knobs.suite.kubelore.test}
spec:
  group: suite.kubelore.test
  scope: Namespaced
  names: {kind: Knob, plural: knobs}
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
