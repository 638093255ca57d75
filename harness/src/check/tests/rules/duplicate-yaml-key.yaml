- title: each key once
  objects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}]
  finds: []
- title: a key twice
  objects: ["{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b, a: c}}"]
  finds: [replaced error settings]
- title: twice with the same value
  objects: ["{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b, a: b}}"]
  finds: []
