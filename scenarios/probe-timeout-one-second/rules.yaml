# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: one-second
    severity: warning
    pitfall: never-ready
    mended-by: longer-timeout
    define:
      hasty: >-
        ['livenessProbe', 'readinessProbe', 'startupProbe'].filter(p,
        p in container && container[p].timeoutSeconds <= 1 && !has(container[p].tcpSocket))
      # These start a virtual machine or load a framework each time.
      slow: >-
        hasty.filter(p, container[p].?exec.?command.orValue([]).exists(word, string(word).matches(
        r'(^|[ /])(mongosh|rabbitmqctl|rabbitmq-diagnostics|nodetool|cqlsh|celery|airflow|java|kafka-\S+\.sh)( |$)')))
      named: "size(slow) > 0 ? slow : hasty"
    when: size(hasty) > 0
    note-when: size(slow) == 0
    at: container.${{ named[0] }}.timeoutSeconds
    message: >-
      The `${{ named.join('` and `') }}` of `${{ container.name }}` ${{ size(named) == 1 ? 'has' : 'have' }} one
      second${{ size(slow) > 0 ? ', for a program that is slow to start' : '' }}. If the check takes longer, it fails,
      however healthy the container is.
    fix: Set `timeoutSeconds` well above what the check takes on a busy pod.
    patch:
      container.${{ named[0] }}.timeoutSeconds: 10
      container.${{ named[size(named) / 2] }}.timeoutSeconds: 10
      container.${{ named[size(named) - 1] }}.timeoutSeconds: 10

near-misses:
  - title: one finding for a container's probes
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec: {containers: [{name: a, livenessProbe: {httpGet: {port: 80}}, readinessProbe: {httpGet: {port: 80}}}]}
    finds: [one-second note app]
  - title: a program that is slow to start
    objects: [{<<: *pod, spec: {containers: [{name: a, livenessProbe: {exec: {command: [sh, -c, rabbitmqctl status]}}}]}}]
    finds: [one-second warning app]
  - title: the kernel answers a TCP probe, and the other has time
    objects:
      - <<: *pod
        spec:
          containers:
            - {name: a, livenessProbe: {tcpSocket: {port: 80}}, readinessProbe: {httpGet: {port: 80}, timeoutSeconds: 5}}
    finds: []
