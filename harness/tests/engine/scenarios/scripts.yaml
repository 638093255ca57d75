format: 2
title: Failures that a shell would pass over
cases:
  - name: sound
    steps:
      - script: kubectl get --raw /openapi/v2 | grep -q swagger
      - script: |
          #!/usr/bin/env bash
          set -euo pipefail
          [[ $(kubectl get namespace "$NAMESPACE" -o name) == namespace/* ]]
          ! kubectl get configmap missing
      - script: |
          #!/usr/bin/env -S awk -f
          { print toupper($0) }
        stdin: loud
        as: other
      - {script: kill -s KILL $$, may-fail: true, as: killed}
      - expect: other.stdout.trim() == 'LOUD' && killed.code == 137
  - {name: pipe, steps: [script: kubectl get configmap missing | cat]}
  - {name: negation, steps: [script: "! kubectl get namespace default\necho gone"]}
  - {name: usage-error, steps: [script: if kubectl get pods --typo 2>/dev/null; then exit 1; fi]}
  - {name: shebang, steps: [script: "#!/usr/bin/env bash\nif [[ a != b ]]; then exit 3; fi"]}
  - {name: no-interpreter, steps: [script: "#!/no/such/shell\ntrue"]}
  - {name: shell-in-a-command, steps: [command: env A=b sh -c 'false | cat']}
  - {name: shell-with-input, steps: [{command: bash, stdin: "true\nfalse | cat"}]}
  - {name: mistake-in-a-file, steps: [{command: sh /dev/stdin, stdin: "no-such-program; true"}]}
  - name: output-of-a-failure
    steps: [{script: kubectl logs missing | tail, may-fail: true, until: "!result.stdout.contains('ERROR')"}]
  - {name: remark-is-no-error-text, steps: [{script: false | cat, fails: exited}]}
  - {name: signal, steps: [script: kill -s KILL $$]}
  - {name: trace-is-no-error-text, steps: [{script: set -x; echo | grep denied, fails: denied}]}
  - {name: missing-program, steps: [{script: kubctl get pods, fails: not found}]}
  - {name: no-answer, steps: [{kubectl: get namespace default -o jsonpath, until: result.code != 0}]}
  - {name: awaited-code, steps: [{kubectl: get configmap missing, until: result.code != 0}]}
  - {name: some-are-there, steps: [{kubectl: get namespace default missing, fails: NotFound}]}
  - {name: job-left-running, steps: [script: (sleep 0.2; kubectl get configmap missing) &, expect: ns != '']}
  - {name: forbidden-is-not-gone, steps: [{kubectl: get namespace default --as=nobody, until: result.code != 0}]}
  - name: container
    steps:
      - kubectl: run box --image=busybox:1.37 -- sh -c 'trap exit TERM; sleep 600 & wait'
      - {kubectl: wait --for=condition=Ready pod/box --timeout=2m, within: 2m}
      - {kubectl: "exec box -- sh -c 'httpd -p 8080 -h /etc; echo $UNSET a | cat; echo b >&2'", as: quiet}
      - expect: quiet.stdout.trim() == 'a' && quiet.stderr.trim() == 'b'
      - script: kubectl exec box -- sh -c 'test -f /none; echo' 2>/dev/null
        may-fail: true
        as: scripted
      - expect: scripted.code == 1
      - kubectl: exec box -- sh -c 'test -f /none | cat'
  - {name: container-without-input, steps: [{kubectl: exec box -- sh, stdin: "false", until: result.code == 0}]}
  - {name: lost-code, steps: [{kubectl: run box -i --image=busybox:1.37 -- false, until: result.code == 0}]}
