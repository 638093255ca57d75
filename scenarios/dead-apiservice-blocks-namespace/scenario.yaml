# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: One dead aggregated API leaves every deleted namespace Terminating
tags: [apply]
level: advanced
highlight: [service]
symptoms:
  - NamespaceDeletionDiscoveryFailure
  - unable to retrieve the complete list of server APIs
  - Discovery failed for some groups
keywords: >-
  cannot delete namespace, hangs forever; the server is currently unable to handle the request; stale
  GroupVersion discovery; DiscoveryFailed, MissingEndpoints, ServiceNotFound; metrics-server; memcache couldn
  v1beta1 custom external keda prometheus faileddiscoverycheck serviceunavailable ns apiregistration
  aggregation unavailable available conditions resources got response helm
about: |
  **What you see.** A namespace is stuck in Terminating, though it is empty and nothing in it has a
  finalizer. So is every other that you delete. kubectl complains that it cannot get a resource list,
  often for `metrics.k8s.io`.

  **Why.** Before it removes a namespace, the controller asks every API which kinds it has, to delete
  their objects. If an APIService has lost its server, as after a careless uninstall of a metrics
  adapter, that discovery fails, and the controller cannot know that it is done.

  **What to do.** Look for `False` in `kubectl get apiservices`, and mend or delete that one. Clearing
  the namespace's finalizer hides the symptom, until the next deletion.
sources:
  - https://github.com/kubernetes/kubernetes/issues/75788
  - https://github.com/kubernetes/kubernetes/issues/60807

needs: {alone: true}
within: 3m
watch:
  space: namespace/${{ ns }}
define:
  stuck: space != null && condition(space, 'NamespaceDeletionDiscoveryFailure')

setup:
  - kubectl: apply -f ../../manifests/dead-apiservice-blocks-namespace/apiservice.yaml
    say: An API is registered, whose server has been uninstalled.
  - kubectl: get --raw /apis/metrics.example.com/v1beta1
    may-fail: true
    until: result.stderr.contains('ServiceUnavailable')
  - kubectl: delete namespace ${{ ns }} --wait=false
    say: We delete an empty namespace, which has nothing to do with that API.

cleanup:
  - &remove-it
    kubectl: delete -f ../../manifests/dead-apiservice-blocks-namespace/apiservice.yaml --ignore-not-found

cases:
  - name: stays-terminating
    title: The empty namespace does not go
    role: pitfall
    steps:
      - eventually: stuck
        ask: How long does the deletion take?
        say: For ever. The controller cannot list what might be in it.
      - kubectl: get namespace ${{ ns }} -o 'jsonpath={.status.conditions[?(@.status=="True")]}'

  - name: delete-the-apiservice
    title: Without the APIService, it goes
    role: fix
    steps:
      - eventually: stuck
      - *remove-it
      - eventually: "!stuck && space == null"
        say: The namespace is gone.
