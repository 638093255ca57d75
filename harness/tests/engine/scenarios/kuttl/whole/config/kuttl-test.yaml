apiVersion: kuttl.dev/v1beta1
kind: TestSuite
# As for `kuttl test --config config/kuttl-test.yaml`.
testDirs: [./tests/]
crdDir: crds
manifestDirs: [manifests]
commands:
  - command: kubectl label knob shared by=$NAMESPACE
  - script: test -d crds && test "$NAMESPACE" = default
ignoreFiles: ["*.draft.yaml"]
timeout: 120
parallel: 4
skipDelete: false
