- title: a lower maximum
  k8s: "1.29"
  old:
    - &loose
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: pools}
      spec:
        versions:
          - name: v1
            schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {maximum: 50}}}}}}
  objects:
    - &strict
      <<: *loose
      spec:
        versions:
          - name: v1
            schema: {openAPIV3Schema: {properties: {spec: {properties: {size: {maximum: 10}}}}}}
  finds: [stricter-field warning pools]
- {title: ratcheting, k8s: "1.30", old: [*loose], objects: [*strict], finds: []}
- {title: a higher maximum, k8s: "1.29", old: [*strict], objects: [*loose], finds: []}
- title: a required field
  k8s: "1.29"
  old: [*loose]
  objects:
    - <<: *loose
      spec:
        versions:
          - name: v1
            schema: {openAPIV3Schema: {properties: {spec: {required: [size]}}}}
  finds: [stricter-field warning pools]
- title: one with a default
  k8s: "1.29"
  old: [*loose]
  objects:
    - <<: *loose
      spec:
        versions:
          - name: v1
            schema: {openAPIV3Schema: {properties: {spec: {required: [size], properties: {size: {default: 1}}}}}}
  finds: []
