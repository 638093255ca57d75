format: 2
title: False claims, none of which may pass
watch:
  maps: configmaps -l test=red
  a: configmap/a
  nothing: configmaps -l mistyped=red
define:
  value: a.data.value
setup:
  - kubectl: create -f -
    stdin: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {test: red}}, data: {value: one}}
x-steps:
  - &flicker
    kubectl: replace -f flicker.yaml
    as: flicker
cases:
  - name: expect
    steps:
      - expect: size(maps) == 1 && value == 'two'
  - name: expect-absent-key
    steps:
      - expect: a.data.other == 'x'
  - name: eventually
    steps:
      - {eventually: size(maps) == 2, within: 1s}
  - name: eventually-absent-key
    steps:
      - {eventually: a.data.other == 'x', within: 1s}
  - name: eventually-ignores-the-past
    steps:
      - *flicker
      - {eventually: value == 'brief', within: 1s}
  - name: since-ignores-the-earlier-past
    steps:
      - *flicker
      - {sleep: 1ms, as: later}
      - {eventually: value == 'brief', since: later, within: 1s}
  - name: consistently
    watch: {pods: pods}
    steps:
      - kubectl: run short --image=busybox:1.37 --restart=Never -- sleep 4
      - {consistently: "pods[0].status.phase != 'Succeeded'", for: 3m}
  - name: always
    always: [value != 'brief']
    steps:
      - *flicker
  - name: exit-code
    steps:
      - kubectl: get configmap missing
      - expect: value == 'one'
  - name: fails-but-succeeds
    steps:
      - {kubectl: get configmap a, fails: NotFound}
  - name: fails-in-other-words
    steps:
      - {kubectl: get configmap missing, fails: Forbidden}
  - name: fails-by-timing-out
    steps:
      - {kubectl: get configmaps --watch -v=6, fails: ".", within: 1s}
  - name: until
    steps:
      - {kubectl: get configmap a -o name, until: result.stdout == 'b', within: 5s}
  - name: while
    steps:
      - {kubectl: create configmap b, may-fail: true, while: result.code == 0, for: 3m}
  - name: group-until
    steps:
      - steps: [{kubectl: get configmap a}]
        repeat: 2
        until: value == 'two'
  - name: empty-watch
    steps:
      - expect: nothing.all(m, m.data.value == 'anything')
  - name: empty-watch-through-let
    steps:
      - let: {before: nothing}
      - expect: before.all(m, m.data.value == 'anything')
  - name: endless-group
    steps:
      - {steps: [{expect: "ns != ''"}], repeat: 4000000000}
  - name: lost-write-race
    steps:
      - let: {stale: a}
      - kubectl: label configmap a changed=yes
      - {kubectl: replace -f -, stdin: "${{ stale }}", fails: has been modified}
      - {kubectl: replace -f -, stdin: "${{ stale }}"}
  - name: type-error
    steps:
      - eventually: size(value + 1) == 2
  - name: not-boolean
    steps:
      - eventually: size(maps)
  - name: unknown-type
    watch: {typos: deploymnts}
    steps:
      - expect: size(typos) == 0
  - name: measure-of-text
    steps:
      - expect: value == 'one'
      - measure: {value: value}
  - name: timeout
    timeout: 15s
    steps:
      - {eventually: value == 'two', within: 5m}
  - name: cleanup
    steps:
      - expect: value == 'one'
    cleanup:
      - kubectl: delete configmap missing
  - name: cleanup-after-failure
    steps:
      - expect: value == 'two'
      - let: {never: value}
    cleanup:
      - kubectl: delete configmap ${{ never }}
      - kubectl: delete configmap a
  - name: endless-output
    steps:
      - kubectl: run endless --image=busybox:1.37 -- sleep 600
      - {kubectl: wait --for=condition=Ready pod/endless --timeout=3m, within: 3m}
      - {kubectl: exec endless -- yes, fails: "."}
  - name: group-until-in-time
    steps:
      - {steps: [let: {seen: value}], until: seen == 'two', within: 10s}
  - name: empty-watch-through-a-round
    steps:
      - {steps: [let: {seen: nothing}], until: "seen.all(m, m.data.value == 'two')", within: 2s}
  - name: while-to-its-end
    steps:
      - kubectl: run slow --image=busybox:1.37 -- sleep 600
      - {kubectl: wait --for=condition=Ready pod/slow --timeout=3m, within: 3m}
      # The first run looks at once, and ends after `for`.
      - kubectl: exec slow -- sh -c 'ls /tmp; touch /tmp/late; sleep 2'
        while: result.stdout == ''
        for: 1s
