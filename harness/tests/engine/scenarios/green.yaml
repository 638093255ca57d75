format: 2
title: True claims, for each part of the format
vars: {greeting: hello, count: 2}
watch:
  maps: configmaps -l test=red
  a: cm/a
define:
  value: a.data.value
setup:
  - kubectl: create -f -
    stdin: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {test: red}}, data: {value: one}}
cases:
  - name: since-sees-a-brief-state
    always: [size(maps) == 1]
    steps:
      - {kubectl: replace -f flicker.yaml, as: flicker}
      - {eventually: value == 'brief', since: flicker, as: brief}
      - {eventually: value == 'one', as: back}
      - expect: value == 'one' && flicker.started < brief.at && brief.at < back.at
      - {consistently: value == 'one', for: 200ms}
  - name: a-mixture-of-two-watches-does-not-count
    # One of them learns of each change first.
    watch: {left: pod/slow, right: pod/slow}
    define:
      disagree: (left.status.phase == 'Pending') != (right.status.phase == 'Pending')
      ended: left.status.phase == 'Succeeded' && right.status.phase == 'Succeeded'
    steps:
      - kubectl: run slow --image=busybox:1.37 --restart=Never -- sleep 3
      - {eventually: disagree || ended, within: 3m}
      - expect: ended
  - name: a-value-stays-one-argument
    steps:
      - let: {odd: "'a b; $(id) \\'\"$' + '{{ 1 }} --all'"}
      - kubectl: create configmap b --from-literal=odd=${{ odd }}
      - {kubectl: "get configmap b -o jsonpath={.data.odd}", as: read}
      - expect: read.stdout == odd && read.code == 0
  - name: stdin
    watch: {set: replicasets.apps/typed}
    steps:
      - {kubectl: replace -f -, stdin-file: flicker.yaml, replace: {"value: one": "value: v${{ greeting }}"}}
      - kubectl: create -f -
        stdin:
          apiVersion: apps/v1
          kind: ReplicaSet
          metadata: {name: typed}
          spec:
            replicas: ${{ count - count }}
            selector: {matchLabels: {app: typed}}
            template: {metadata: {labels: {app: typed}}, spec: {containers: [{name: c, image: busybox}]}}
      - eventually: rolledOut(set) && value == 'v' + greeting
      - record: {value: value, count: count}
      - measure: {half a second: duration('500ms')}
  - name: rounds
    steps:
      - steps:
          - kubectl: patch configmap a -p '{"data":{"value":"${{ value }}+"}}'
        repeat: 2
      - expect: value == 'one++'
      - steps:
          - kubectl: patch configmap a -p '{"data":{"value":"${{ value }}-"}}'
        until: value.endsWith('---')
      - expect: value == 'one++---'
      - {kubectl: get configmap a -o name, while: result.stdout.contains('configmap/a'), for: 1s, as: kept}
      - expect: kept.ended - kept.started >= duration('1s')
  - name: hermetic
    watch: {nothing: configmaps -l nobody=home}
    may-stay-empty: [nothing]
    steps:
      - {kubectl: "config view --minify -o jsonpath={..namespace}", as: config}
      - expect: config.stdout == ns && size(nothing) == 0
      - {kubectl: get configmap missing, fails: NotFound}
      - {kubectl: get configmap a, as: table}
      - {kubectl: diff -f gadget.yaml, may-fail: true, as: diff}
      - expect: table.stdout.startsWith('NAME') && diff.stdout.contains('Gadget')
      - {kubectl: patch configmap a --patch-file /dev/stdin, stdin: {data: {value: piped}}}
      - expect: value == 'piped'
  - name: warned
    versions: ">=1.33"
    steps:
      - {kubectl: get endpoints, as: get}
      - expect: get.stderr.contains('deprecated')
  - name: too-old
    versions: "<1.20"
    steps:
      - expect: value == 'never run'
  - name: too-big
    needs: {workers: 50}
    steps:
      - expect: value == 'never run'
