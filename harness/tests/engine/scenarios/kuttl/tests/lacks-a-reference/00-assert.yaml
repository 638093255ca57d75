apiVersion: kuttl.dev/v1beta1
kind: TestAssert
timeout: 1
resourceRefs: [{apiVersion: v1, kind: ConfigMap, name: absent, ref: it}]
