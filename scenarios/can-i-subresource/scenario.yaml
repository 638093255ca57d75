# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: kubectl auth can-i says yes to pods/exec, and exec is forbidden
tags: [security]
level: intermediate
highlight: [resources]
symptoms:
  - cannot create resource "pods/exec"
keywords: >-
  permission check gives the wrong answer, false yes or no, misleading; pods/log, pods/portforward,
  pods/attach, scale; RBAC allowed but denied; impersonate impersonation selfsubjectaccessreview
  subjectaccessreview authorization verify verb disagrees contradicts inconsistent incorrect positive claims
  returns developer shell upgrade connection rolebinding slash
about: |
  **What you see.** `kubectl auth can-i create pods/exec` answers yes, and the user is still refused. Or
  an audit of permissions reports access to logs, exec or port-forward that nobody has.

  **Why.** In a Role, `pods/exec` is a subresource. To `can-i`, as elsewhere on kubectl's command line,
  it is the pod named `exec`. So the answer is about creating pods.

  **What to do.** Ask with `--subresource=exec`.
sources:
  - https://github.com/kubernetes/kubernetes/issues/131543
  - https://github.com/kubernetes/kubernetes/issues/108706

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/app
define:
  says_yes: answer.stdout.startsWith('yes')

setup:
  - kubectl: apply -f ../../manifests/can-i-subresource/role.yaml -f ../../manifests/can-i-subresource/pod.yaml
  - eventually: running(pod)
  - kubectl: get pod app --as=developer
    may-fail: true
    until: result.code == 0
    say: A developer may get and create pods, and nothing else.
  - kubectl: exec app --as=developer -- true
    fails: pods/exec
    say: So exec is refused.

cases:
  - name: wrong-answer
    title: With a slash, the answer is yes
    role: pitfall
    steps:
      - kubectl: auth can-i create pods/exec --as=developer
        as: answer
        ask: What does can-i say?
      - expect: says_yes
        say: Yes, since the developer may create a pod named exec.

  - name: subresource-flag
    title: With --subresource, it is no
    role: fix
    steps:
      - kubectl: auth can-i create pods --subresource=exec --as=developer
        may-fail: true
        as: answer
      - expect: "!says_yes && answer.stdout.startsWith('no')"
        say: This answer is right.
