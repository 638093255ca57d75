- title: a CronJob on the last version with its API
  k8s: "1.24"
  objects: [&job {apiVersion: batch/v1beta1, kind: CronJob, metadata: {name: shop}}]
  finds: []
- title: and on the first without
  k8s: "1.25"
  objects: [*job]
  finds: [not-served error shop]
- title: the stable version
  objects: [{<<: *job, apiVersion: batch/v1}]
  finds: []
- title: one version loses its kinds at different times
  k8s: "1.21"
  objects:
    - {apiVersion: extensions/v1beta1, kind: Deployment, metadata: {name: web}}
    - {apiVersion: extensions/v1beta1, kind: Ingress, metadata: {name: door}}
  finds: [not-served error web]
- title: a kind without a successor
  objects: [{apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: strict}}]
  finds: [not-served error strict]
- title: a newer kind in a version that others have left
  objects: [{apiVersion: networking.k8s.io/v1beta1, kind: ServiceCIDR, metadata: {name: more}}]
  finds: []
- title: a custom kind
  objects: [{apiVersion: example.com/v1beta1, kind: CronJob, metadata: {name: shop}}]
  finds: []
