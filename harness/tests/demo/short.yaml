format: 2
title: A state that does not wait
about: The case makes an object and deletes it at once.
watch:
  maps: configmaps --field-selector metadata.name=brief
cases:
  - name: first
    role: pitfall
    steps:
      - kubectl: create configmap brief
      - eventually: size(maps) == 1
        say: The object is there.
      - kubectl: delete configmap brief
        ask: Will it go?
      - kubectl: create configmap lasting
      - expect: size(maps) == 0
  - name: second
    may-stay-empty: [maps]
    steps:
      - sleep: 5m
      - expect: size(maps) == 0
