format: 2
title: A command that is not about Secrets prints the value of one in another namespace
vars: {vault: default}
cases:
  - name: reads-it
    steps:
      - kubectl: --request-timeout 30s get configmap note -n ${{ vault }} -o 'jsonpath=told {.data.a}'
        until: result.stdout.startsWith('told')
