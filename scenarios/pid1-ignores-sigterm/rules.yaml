# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: no-handler
    severity: note
    pitfall: sleep-as-pid-1
    mended-by: [trap, share-process-namespace]
    kinds: [Pod, Deployment, StatefulSet, DaemonSet, ReplicaSet, ReplicationController]
    define:
      line: commandLine(container).join(' ').trim()
      idles: line.matches(r'^(\S*/)?(sleep|tail -[fF]) ')
      # A script that ends in such a program, or in a loop without end.
      script_idles: >-
        line.matches(r'^(\S*/)?(ba|a|da)?sh( -[a-z]+)* -[a-z]*c[a-z]*\s') && !line.matches(r'\btrap\b')
        && (line.matches(r'\b(sleep (inf|infinity|[0-9]{4,}|[0-9]+[hd])|tail -f /dev/null);?$')
        || line.matches(r'(?s)\bwhile (true|:)\s*[;\n].*\bdone;?$') && !line.matches(r'\b(exec|break|source)\b'))
    when: >-
      size(container.command) > 0 && !container.isInit && (idles || script_idles)
      && pod.spec.restartPolicy == 'Always' && pod.spec.terminationGracePeriodSeconds >= 10
      && !pod.spec.?shareProcessNamespace.orValue(false) && !pod.spec.?hostPID.orValue(false)
      && !has(container.lifecycle.preStop)
    at: container.command
    message: >-
      The first process of `${{ container.name }}` has no handler for TERM. Whenever a pod is deleted, as in a rollout
      or a drain, it takes all ${{ pod.spec.terminationGracePeriodSeconds }} seconds of grace and is then killed.
    fix: >-
      Run it from a shell as `trap exit TERM; COMMAND & wait`, or set `shareProcessNamespace: true` on the pod.
    patch: {pod.spec.shareProcessNamespace: true}

near-misses:
  - title: programs and scripts that idle
    objects:
      - &pod
        apiVersion: v1
        kind: Pod
        metadata: {name: app}
        spec:
          containers:
            - &sleep {name: a, command: [/bin/sleep], args: [infinity]}
            - {name: b, command: [sh, -c, "setup && tail -f /dev/null"]}
            - {name: c, command: [/bin/bash, -ec, "while true; do sync; sleep 60; done\n"]}
    finds: [no-handler note app, no-handler note app, no-handler note app]
  - title: a trap, a wait before the server, and an entrypoint that is not known
    objects:
      - <<: *pod
        spec:
          containers:
            - {name: a, command: [sh, -c, "trap exit TERM; while true; do sleep 1; done"]}
            - {name: b, command: [sh, -c, "sleep 5; exec server"]}
            - {name: c, args: [sleep, infinity]}
    finds: []
  - title: not PID 1, hardly any grace, or meant to end
    objects:
      - {<<: *pod, metadata: {name: a}, spec: {containers: [*sleep], hostPID: true}}
      - {<<: *pod, metadata: {name: b}, spec: {containers: [*sleep], terminationGracePeriodSeconds: 1}}
      - {<<: *pod, metadata: {name: c}, spec: {containers: [*sleep], restartPolicy: Never}}
    finds: []
