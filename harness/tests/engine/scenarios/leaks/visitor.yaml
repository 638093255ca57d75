format: 2
title: A program reads a Secret that no step names
cases:
  - name: reads-it
    steps:
      - command: sh visitor.sh
