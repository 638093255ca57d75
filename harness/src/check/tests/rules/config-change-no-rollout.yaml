- title: envFrom
  old:
    - &blue {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {colour: blue, size: s}}
    - &web
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec: {template: {spec: &reads {containers: [{envFrom: [{configMapRef: {name: settings}}]}]}}}
  objects: [&green {<<: *blue, data: {colour: green, size: s}}, *web]
  finds: [stale-environment error web]
- title: the template changes too
  old: [*blue, *web]
  objects: [*green, {<<: *web, spec: {template: {metadata: {annotations: {sum: b}}, spec: *reads}}}]
  finds: []
- title: Reloader
  old: [*blue, *web]
  objects: [*green, {<<: *web, metadata: {name: web, annotations: {reloader.stakater.com/auto: "true"}}}]
  finds: []
- title: the ConfigMap is not in the files
  old: [*web]
  objects: [*web]
  finds: []
- title: another key changes
  old:
    - *blue
    - &by-key
      <<: *web
      spec: {template: {spec: {containers: [{env: [{valueFrom: {configMapKeyRef: {name: settings, key: size}}}]}]}}}
  objects: [*green, *by-key]
  finds: []
- title: its key changes
  old: [*blue, *by-key]
  objects: [{<<: *blue, data: {size: m}}, *by-key]
  finds: [stale-environment error web]
- title: a Secret's only key changes
  old:
    - &secret {apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {word: one}}
    - &by-secret
      <<: *web
      spec: {template: {spec: {containers: [{env: [{valueFrom: {secretKeyRef: {name: login, key: word}}}]}]}}}
  objects: [{<<: *secret, stringData: {word: two}}, *by-secret]
  finds: [stale-environment error web]
- title: one of several may have
  old: [*secret, *by-secret]
  objects: [{<<: *secret, stringData: {word: one, user: a}}, *by-secret]
  finds: [stale-environment note web]
- title: a chart may have made it up
  old: [*secret, *by-secret]
  objects: [{<<: *secret, metadata: {name: login, labels: {heritage: Helm}}, stringData: {word: two}}, *by-secret]
  finds: [stale-environment note web]
- title: the Secret stays
  old: [*secret, *by-secret]
  objects: [*secret, *by-secret]
  finds: []
