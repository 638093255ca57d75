format: 2
title: The API server answers
cases:
  - name: answers
    steps:
      - kubectl: get --raw /readyz
        as: probe
      - expect: probe.stdout.trim() == 'ok'
