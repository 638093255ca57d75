# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: Deleting a namespace takes a pod's ConfigMap before the pod, or waits for the pod
tags: [apply, upgrade]
level: advanced
highlight: [finalizers, configMapRef]
keywords: >-
  namespace stuck terminating; some content has finalizers remaining; NamespaceContentRemaining,
  NamespaceFinalizersRemaining; network policy or secret deleted before its pods; ns teardown hangs forever
  cleanup instances somefinalizersremain someresourcesremain contenthasnofinalizers orderednamespacedeletion
  deletiontimestamp operator uninstalled deadlock sequence shutdown leftover force
  namespacedeletioncontentfailure
about: |
  Until 1.32, deleting a namespace deletes all that is in it at once, in no fixed order. A pod
  that is slow to go outlives its ConfigMaps, its Secrets and its NetworkPolicies.

  From 1.33 the pods go first, and nothing else is touched while one remains. That closes the gap
  and opens another: one pod with a finalizer now holds back everything in the namespace, including
  any object whose deletion was meant to release that pod.

  On every version the namespace stays Terminating until the finalizer is gone. Get the controller
  that owns it to finish. If that controller no longer exists, remove the finalizer from the pod,
  not from the namespace.
sources: [https://github.com/kubernetes/kubernetes/issues/129270]
needs: {pod-security: baseline}
watch:
  pod: pod/app
  settings: configmap/settings
  space: namespace/${{ ns }}
define:
  stuck: terminating(space)
  settings_remain: settings != null

setup:
  - kubectl: apply -f ../../manifests/namespace-deletion-order/app.yaml
    say: A pod that reads a ConfigMap, and has a finalizer that no controller will remove.
  - eventually: running(pod)
    within: 2m
    say: The pod runs.

x-delete: &delete-the-namespace
  steps:
    - kubectl: delete namespace ${{ ns }} --wait=false
    - eventually: terminating(pod)
      within: 5m
      say: The namespace controller has asked the pod to go.

cleanup:
  - &clear-the-finalizer
    kubectl: patch pod app --type=merge -p '{"metadata":{"finalizers":null}}'
    may-fail: true

cases:
  - name: pod-with-a-finalizer
    title: The ConfigMap goes until 1.32, and stays from 1.33
    role: pitfall
    steps:
      - *delete-the-namespace
      - eventually: settings_remain == (version.minor >= 33)
        within: 2m
        ask: The pod cannot go. Will its ConfigMap?
        say: Until 1.32 the ConfigMap goes at once. From 1.33 it waits for the pod.
      - consistently: settings_remain == (version.minor >= 33)
        for: 10s
        say: The namespace controller has reached the pod, and tries again every few seconds.
      - record: {ConfigMap stays while the pod does: settings_remain}
      - expect: stuck && terminating(pod)
        say: Either way, the pod and the namespace are stuck.

  - name: clear-the-finalizer
    title: Without the pod's finalizer, everything goes
    role: fix
    steps:
      - *delete-the-namespace
      - expect: stuck
        say: The namespace is Terminating, held by the pod's finalizer.
      - <<: *clear-the-finalizer
        may-fail: false
      - eventually: "!stuck && !settings_remain && pod == null"
        within: 4m
        say: The pod, the ConfigMap and the namespace are gone.
