# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: not-sent
    severity: error
    pitfall: header-dropped
    mended-by: exec-hook
    versions: "<1.26"
    each: "['postStart', 'preStop'].filter(hook, hook in container.lifecycle)"
    define:
      request: container.lifecycle[item].httpGet
      lost: >-
        (size(request.?httpHeaders.orValue([])) > 0 ? ['without its headers'] : [])
        + (request.?scheme.orValue('') == 'HTTPS' ? ['as plain HTTP'] : [])
    when: has(container.lifecycle[item].httpGet) && size(lost) > 0
    at: container.lifecycle.${{ item }}.httpGet
    message: Before 1.26, the `${{ item }}` hook of `${{ container.name }}` is sent ${{ lost.join(' and ') }}.
    fix: Use an `exec` hook that makes the request itself.

near-misses:
  - title: headers, and HTTPS
    k8s: "1.25"
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: web}
        spec:
          containers:
            - name: web
              lifecycle: {postStart: {httpGet: {scheme: HTTPS}}, preStop: {httpGet: {httpHeaders: [{name: A, value: b}]}}}
    finds: [not-sent error web, not-sent error web]
  - title: both are sent from 1.26
    k8s: "1.26"
    objects: [*pod]
    finds: []
  - title: a plain request, and a command
    k8s: "1.25"
    objects: [{<<: *pod, spec: {containers: [{name: a, lifecycle: {postStart: {exec: {}}, preStop: {httpGet: {}}}}]}}]
    finds: []
