# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: From 1.27, the seccomp annotation is accepted and confines nothing
tags: [security, upgrade]
level: intermediate
highlight: [annotations, seccompProfile]
symptoms:
  - seccomp.security.alpha.kubernetes.io/pod
  - use the "seccompProfile" field instead
keywords: >-
  non-functional, deprecated annotation; syscall filter, RuntimeDefault profile no longer applied; unconfined;
  sandbox syscalls proc status disabled enforced blocked unshare hardening compliance scanner cis benchmark
  trivy kubescape amicontained localhost docker bpf effect nonfunctional
about: |
  **What you see.** Nothing, which is the trouble. A pod that had a seccomp profile runs unconfined
  after an upgrade. kubectl prints a warning that the annotation is deprecated or non-functional, and an
  audit finds no filter on the process.

  **Why.** The profile moved from an annotation to a field in 1.19. Until 1.26 the API server copied the
  one into the other. From 1.27 it is an annotation like any other.

  **What to do.** Set `securityContext.seccompProfile`, which works on every version here.
sources:
  - https://github.com/kubernetes/kubernetes/pull/114947
  - https://github.com/kubernetes/website/pull/38987

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  confined: process.stdout.matches(r'Seccomp:\s+2')

x-steps:
  - &look
    steps:
      - eventually: running(pod)
      - kubectl: "exec app -- grep Seccomp: /proc/1/status"
        as: process
        ask: The kernel shows 2 for a process with a filter. What does it show?

cases:
  - name: unconfined
    title: The process has no filter
    role: pitfall
    versions: ">=1.27"
    steps:
      - kubectl: apply -f ../../manifests/seccomp-annotation-ignored/annotation.yaml
      - *look
      - expect: "!confined"
        say: Zero. The annotation did nothing.

  - name: by-version
    title: The annotation works until 1.26
    steps:
      - kubectl: apply -f ../../manifests/seccomp-annotation-ignored/annotation.yaml
      - *look
      - record: {confined: confined}
      - expect: confined == (version.minor < 27)
        say: There is a filter until 1.26.

  - name: field
    title: The field works on every version
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/seccomp-annotation-ignored/field.yaml
      - *look
      - expect: confined
        say: Two. The process is confined.
