format: 2
title: Each case has one false claim about a program or a partial manifest
within: 2s
procedures:
  fails:
    params: [name]
    steps: [expect: name == 'other']
setup:
  # The last line of a case is its false claim, for which the file's `within` is short.
  - {kubectl: "create deployment web --image=busybox:1.37 --replicas=0 --port=80 -- sleep 3600", within: 1m}
cases:
  - {name: exit-code, steps: [{script: echo why >&2; false; true, within: 1m}]}
  - {name: slow, steps: [command: sleep 600]}
  - {name: endless-output, steps: [{command: "yes", within: 1m}]}
  - {name: no-program, steps: [command: no-such-program]}
  - {name: no-program-in-a-script, steps: [{script: no-such-program, within: 1m}]}
  - {name: ends-early, steps: [{script: echo last words, background: true}, {sleep: 1m}, expect: ns != '']}
  - {name: never-ready, steps: [{command: sleep 600, background: true, until: result.stdout != ''}]}
  - name: mismatch
    steps:
      - match:
          kind: Deployment
          metadata: {name: web}
          spec: {replicas: 3, template: {spec: {containers: [{name: busybox, image: other}]}}}
  - {name: other-name, steps: [match: {kind: Deployment, metadata: {name: wbe}}]}
  - {name: none, steps: [match: {kind: Job}]}
  - {name: count, steps: [{match: {kind: Deployment}, count: 2}]}
  - {name: still-there, steps: [no-match: {kind: Deployment, metadata: {name: web}}]}
  - {name: no-such-field, steps: [no-match: {kind: Deployment, spec: {pasued: true}}]}
  - {name: no-such-field-is-not-false, steps: [match: {kind: Deployment, spec: {pasued: false}}]}
  - {name: no-such-value, steps: [no-match: {kind: Pod, status: {phase: running}}]}
  - {name: other-type, steps: [no-match: {kind: Deployment, spec: {replicas: "0"}}]}
  - {name: no-such-kind, steps: [no-match: {apiVersion: apps/v1, kind: Deploymnet}]}
  - {name: exact-lists, steps: [{match: {kind: Deployment, spec: {template: {spec: {containers: [command: [sleep]]}}}}, lists: exact}]}
  - name: call
    steps: [let: {name: "'outer'"}, {call: fails, with: {name: inner}}]
    cleanup: [expect: name == 'outer']
  - name: pod-never-starts
    steps:
      - {kubectl: "run crash --image=busybox:1.37 --restart=Never -- sh -c 'echo no config; exit 1'", within: 1m}
      - {match: {kind: Pod, status: {phase: Failed}}, within: 2m}
      - {kubectl: "create secret generic s --from-literal=a=xyz", within: 1m}
      - {script: echo beside; sleep 600, background: true, until: result.stdout != '', within: 1m}
      - match: {kind: Pod, status: {phase: Running}}
