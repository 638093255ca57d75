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
