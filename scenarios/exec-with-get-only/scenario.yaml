# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: From 1.30, a read-only role with a wildcard allows kubectl exec
tags: [security, upgrade]
level: advanced
highlight: [verbs]
keywords: >-
  viewer, read-only or readonly users can exec, run commands, get a terminal or shell in containers; privilege
  escalation; RBAC bypass; unexpectedly bash sh clusterrole view auditor developer verbs asterisk star spdy
  vulnerability pentest hole suddenly able unauthorized restrict cp lens k9s
about: |
  **What you see.** A user who may only get, list and watch can open a shell in any container. Before
  the upgrade, the same role was refused.

  **Why.** kubectl used to start `exec` with a POST, which RBAC takes for the verb `create`. From 1.30
  it uses a WebSocket, which starts with a GET. So `get` on `pods/exec` is enough, and the wildcard `*`
  includes that. Other WebSocket clients could always do so. 1.35 asks for `create` again.

  **What to do.** List the resources of a read-only role by name, without `pods/exec`, `pods/attach` and
  `pods/portforward`.
sources:
  - https://github.com/kubernetes/kubernetes/issues/133515
  - https://github.com/kubernetes/kubernetes/issues/78741

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  got_in: tried.code == 0

x-steps:
  - &try
    steps:
      - kubectl: get pod app --as=viewer
        may-fail: true
        until: result.code == 0
        say: The viewer's role is in force.
      - kubectl: exec app --as=viewer -- id
        may-fail: true
        as: tried
        ask: It has only get, list and watch. Can the viewer run a command?

setup:
  - kubectl: apply -f ../../manifests/exec-with-get-only/pod.yaml
  - eventually: running(pod)

cases:
  - name: viewer-gets-a-shell
    title: The viewer runs a command in the container
    role: pitfall
    versions: ">=1.30, <1.35"
    steps:
      - kubectl: apply -f ../../manifests/exec-with-get-only/wildcard.yaml
      - *try
      - expect: got_in
        say: Yes, as the container's user.

  - name: by-version
    title: The same role is refused until 1.29
    steps:
      - kubectl: apply -f ../../manifests/exec-with-get-only/wildcard.yaml
      - *try
      - record: {exec is allowed: got_in}
      - expect: got_in == (version.minor >= 30 && version.minor < 35 && kubectl.minor >= 30)
        say: It can where both kubectl and the server use WebSockets, until 1.34.

  - name: named-resources
    title: A role that names its resources is refused on every version
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/exec-with-get-only/named.yaml
      - *try
      - expect: "!got_in && tried.stderr.contains('pods/exec')"
        say: No.
