# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-delay
    severity: note
    pitfall: exits-on-term
    mended-by: prestop-delay
    kinds: Deployment
    define:
      services: selectedBy.filter(s, s.kind == 'Service' && s.spec.?clusterIP.orValue('') != 'None')
    when: >-
      size(services) > 0 && !pod.spec.containers.exists(c, has(c.lifecycle.preStop))
      && object.spec.strategy.type == 'RollingUpdate' && object.spec.replicas > 0
    at: pod.spec.containers[0]
    message: >-
      The pods of `${{ object.metadata.name }}` get TERM while the Service `${{ services[0].metadata.name }}` still
      sends them requests. If the program exits or stops listening at once, each rollout loses some.
    fix: Give the serving container a `preStop` hook that sleeps for longer than your slowest request.
    patch:
      pod.spec.containers[0].lifecycle.preStop: >-
        ${{ version.minor >= 30 ? {'sleep': {'seconds': 10} } : {'exec': {'command': ['sleep', '10']} } }}

near-misses:
  - title: behind a Service
    objects:
      - &web
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec: {template: {metadata: &labelled {labels: {app: web}}, spec: {containers: [{name: a}]}}}
      - &service {apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {app: web}}}
    finds: [no-delay note web]
  - title: no Service
    objects: [*web]
    finds: []
  - title: a headless one
    objects: [*web, {<<: *service, spec: {clusterIP: None, selector: {app: web}}}]
    finds: []
  - title: a preStop hook
    objects:
      - *service
      - <<: *web
        spec: {template: {metadata: *labelled, spec: {containers: [{lifecycle: {preStop: {sleep: {seconds: 9}}}}]}}}
    finds: []
