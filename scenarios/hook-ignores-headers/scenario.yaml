# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Before 1.26, an httpGet lifecycle hook is sent without its headers
tags: [probes, upgrade]
level: advanced
highlight: [preStop]
symptoms:
  - response:401
keywords: >-
  preStop or postStart HTTP request lacks custom headers, token; scheme HTTPS is ignored; client sent an HTTP
  request to an HTTPS server; FailedPreStopHook, FailedPostStartHook; bearer auth unauthorized unauthenticated
  tls ssl handshake plaintext plain malformed missing stripped omitted drain deregister actuator handler
  apikey lifecyclehttpfallback
about: |
  **What you see.** A `preStop` or `postStart` hook calls an endpoint that needs an authorization
  header, or HTTPS. The same settings work in a probe. But the server answers the hook with 401 or 400,
  so the graceful shutdown never happens, and no event says so.

  **Why.** Hooks share their fields with probes, but had code of their own, which ignored `httpHeaders`
  and `scheme`. From 1.26 the kubelet sends both, so a hook that never worked begins to.

  **What to do.** On an older cluster, use an `exec` hook that makes the request itself.
sources:
  - https://github.com/kubernetes/kubernetes/pull/86139
  - https://github.com/kubernetes/kubernetes/issues/68846

needs: {pod-security: baseline}
within: 3m
watch:
  pod: pod/web
define:
  let_in: log.stdout.contains('response:200')

x-steps:
  - &stop
    steps:
      - eventually: ready(pod)
      - kubectl: delete pod web --wait=false
        say: The deletion runs the hook.
      - kubectl: logs web
        until: result.stdout.contains('response:')
        as: log
        ask: The hook has the right password. What does the server answer?

cases:
  - name: header-dropped
    title: The hook's request has no Authorization header
    role: pitfall
    versions: "<1.26"
    steps:
      - kubectl: apply -f ../../manifests/hook-ignores-headers/http-hook.yaml
      - *stop
      - expect: "!let_in && log.stdout.contains('response:401')"
        say: 401. The header was never sent.

  - name: by-version
    title: The header is sent from 1.26
    steps:
      - kubectl: apply -f ../../manifests/hook-ignores-headers/http-hook.yaml
      - *stop
      - record: {headers are sent: let_in}
      - expect: let_in == (version.minor >= 26)
        say: The hook is let in from 1.26.

  - name: exec-hook
    title: An exec hook sends it on every version
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/hook-ignores-headers/exec-hook.yaml
      - *stop
      - expect: let_in
        say: 200. The hook is let in.
