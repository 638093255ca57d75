format: 2
title: Each case prints a value that kubelore learns in another way
vars: {later: quince-5}
cases:
  - name: on-stderr
    steps:
      - script: |
          printf 'NOTES: told %s-1, which is true\n' "$(printf qui)nce" >&2
          printf 'debug: [\nkind: Secret\nstringData:\n  tls: "true"\n  a: %s-1\nerror: {' "$(printf qui)nce" >&2
  - name: in-the-background
    steps:
      - script: |
          value=$(printf qui)nce-2
          echo "told $value, which is true" >&2
          echo "sent {\"kind\":\"Secret\",\"stringData\":{\"a\":\"$value\"}}"
          sleep 600
        background: true
        until: result.stdout.contains('sent')
      - command: "false"
  - name: for-a-moment
    steps:
      - command: sh briefly.sh
  - name: from-a-file
    steps:
      - kubectl: create secret generic pin --from-env-file=pin.env --dry-run=client
      - command: sed 's/pin=\(.*\)/told \1, which is true/' pin.env
  - name: in-another-case
    steps:
      - command: echo told ${{ later }}, which is true
  - name: makes-it-secret
    steps:
      - command: kubectl create secret generic later --from-literal=a=${{ later }}
      - command: "true"
