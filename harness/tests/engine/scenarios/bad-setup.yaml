format: 2
title: A setup that fails
setup:
  - kubectl: get configmap missing
cases:
  - name: never-judged
    steps:
      - expect: size(workers) > 0
