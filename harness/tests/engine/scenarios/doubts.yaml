# Only a cluster shows these doubts.
format: 2
title: Claims that hold by accident, and the same on purpose
watch:
  maps: configmaps -l test=doubt
  a: configmap/a
  web: deployment/web
setup:
  - kubectl: create -f -
    stdin: {apiVersion: v1, kind: ConfigMap, metadata: {name: a, labels: {test: doubt}}, data: {n: "1"}}
x-steps:
  - &empty {steps: [expect: size(maps) == 1, kubectl: delete configmap a]}
  - &deploy {kubectl: create deployment web --image=busybox:1.37 --replicas=0}
cases:
  - name: empty
    steps: [*empty, expect: "maps.all(m, m.data.n == '2')"]
  - name: empty-through-let
    steps: [*empty, let: {fine: "maps.all(m, m.data.n == '2')"}, expect: fine]
  - name: empty-in-always
    always: ["maps.all(m, m.data.n == '1')"]
    steps: [*empty]
  - name: empty-in-eventually
    steps: [*empty, {eventually: "maps.all(m, m.data.n == '2')", within: 1s}]
  - name: empty-in-until
    steps: [*empty, {kubectl: get configmaps, until: "maps.all(m, m.data.n == '2')", within: 5s}]
  - name: types
    steps: [expect: a.data.n != 1]
  - name: types-in-while
    steps: [{kubectl: get configmaps, while: a.data.n != 1, for: 1ms}]
  - name: field
    steps: [expect: "!has(a.imutable)"]
  - name: field-in-consistently
    steps: [{consistently: "true || a.metadata.lables.test == 'x'", for: 1ms}]
  - name: quantity
    watch: {quota: resourcequota/q}
    steps:
      - kubectl: create quota q --hard=memory=1024Mi
      - expect: quota.spec.hard.memory != '1024Mi'
  - name: usage-error
    steps: [{kubectl: delete configmap a --froce, fails: error}]
  - name: failed-output
    steps:
      - {kubectl: get configmap missing, may-fail: true, as: got}
      - expect: "!got.stdout.contains('missing')"
  - name: since
    steps:
      - {kubectl: get configmaps, as: look}
      - {eventually: size(maps) == 1, since: look, within: 1s}
  - name: namespace
    watch: {elsewhere: configmaps -n kube-sytsem}
    may-stay-empty: [elsewhere]
    steps: [expect: size(elsewhere) == 0]
  - name: network-policy
    steps:
      - kubectl: create -f -
        stdin: {apiVersion: networking.k8s.io/v1, kind: NetworkPolicy, metadata: {name: deny}, spec: {podSelector: {}}}
      - expect: size(maps) == 1
  - name: needs-network-policy
    needs: {features: [network-policy]}
    steps: [expect: size(maps) == 1]
  - name: never-held
    watch: {late: configmaps -l test=late}
    steps:
      - expect: late.all(m, false)
      - kubectl: label configmap a test=late --overwrite
      - expect: size(late) == 1
  - name: on-purpose
    steps:
      - *deploy
      - eventually: rolledOut(web) && condition(web, 'Available')
      - expect: web.spec.strategy.rollingUpdate.maxSurge != 1 && !('novelty' in web.spec && web.spec.novelty)
      - {kubectl: delete configmap a --froce, fails: unknown flag}
      - {kubectl: get configmap missing, may-fail: true, as: got}
      - expect: got.code == 1 && got.stdout == ''
      - {kubectl: auth can-i create pods --as=nobody, may-fail: true, as: asked}
      - expect: asked.stdout.trim() == 'no'
      - {<<: *empty, as: deletion}
      - {eventually: size(maps) == 0, since: deletion}
      - expect: size(maps) == 0 || maps.all(m, m.data.n == '2')
