format: 2
title: Lends its cluster to another run, as an existing one
vars: {kubelore: kubelore}
cases:
  - name: lends
    steps:
      - script: exec "$PROGRAM" run visiting --kubeconfig "$KUBECONFIG"
        env: {PROGRAM: "${{ kubelore }}"}
        may-fail: true
        within: 5m
        as: visit
      - expect: visit.code == 3 && visit.stdout.matches('PASS .* visiting::inside')
      - expect: visit.stdout.contains('this deletes outside the case')
