# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: A Service that matches no pod is accepted, resolves, and serves nothing
tags: [network]
level: beginner
highlight: [selector, labels, targetPort, ports]
symptoms:
  - can't connect to remote host
  - Connection refused
keywords: >-
  ENDPOINTS none, empty; no endpoints available for service; does not have any active endpoint; cannot reach
  the app through its service, though the pod is fine; label mismatch; svc clusterip nodeport endpointslice
  unset nginx traefik unavailable temporarily upstream healthy gateway econnrefused curl wget unreachable
  backend misspelled renamed expose subsets
about: |
  **What you see.** The pod is running and ready, and the Service's name resolves. Yet every connection
  to it is refused, or an ingress answers 503. The Service has no endpoints: `kubectl get endpoints`
  shows `<none>`.

  **Why.** Nothing checks a Service against its pods. A selector with one label too many, or with a
  typo, selects none. A `targetPort` that is a name must be the name of a container's port, and a pod
  that lacks it is left out as well.

  **What to do.** Copy the selector from the labels of the pod template, not from those of the
  Deployment, and try it with `kubectl get pods --selector`. Then compare `targetPort` with the
  container's `ports`.
sources:
  - https://github.com/ray-project/kuberay/pull/918
  - https://github.com/kubernetes/kubernetes/issues/47711

needs: {pod-security: baseline}
within: 3m
watch:
  pods: pods
  slices: endpointslices -l kubernetes.io/service-name=web
define:
  has_a_backend: slices.exists(s, s.?endpoints.orValue(null) != null && s.?ports.orValue(null) != null && size(s.ports) > 0)
  answers: reply.code == 0

x-steps:
  - &request
    kubectl: exec client -- timeout 5 wget -qO- http://web/hostname
    may-fail: true
    as: reply
  - &refused
    steps:
      - eventually: size(slices) > 0
        say: The Service is accepted, and a controller has looked for its pods.
      - <<: *request
        until: result.stderr.contains('Connection refused')
        ask: The server is ready. Does the Service answer?
      - kubectl: get endpoints web
      - expect: "!answers && !has_a_backend"
        say: No. The name resolves, and nothing is behind it.

setup:
  - kubectl: apply -f ../../manifests/service-selects-nothing/pods.yaml
  - eventually: size(pods) == 2 && pods.all(p, ready(p))
    say: A server and a client are ready.

cases:
  - name: wrong-label
    title: A selector with a label that the pod lacks
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/service-selects-nothing/wrong-label.yaml
      - *refused

  - name: wrong-port-name
    title: A target port with a name that the pod lacks
    role: pitfall
    steps:
      - kubectl: apply -f ../../manifests/service-selects-nothing/wrong-port-name.yaml
      - *refused

  - name: matching
    title: With the pod's label and port name, the Service answers
    role: fix
    steps:
      - kubectl: apply -f ../../manifests/service-selects-nothing/service.yaml
      - <<: *request
        until: result.code == 0
      - expect: answers && has_a_backend
        say: The server answers through its Service.
