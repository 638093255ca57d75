# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Exercise
title: The manifest is applied, and a Service is dead
task: |
  The Services `shop` and `metrics` lead to the same pod. The release that added `metrics` was applied without
  an error, and the pod is ready, but only one of the two answers. The same manifest works in a new namespace.
  Make both answer, from the pods of `shop`.

  ```sh
  kubectl get configmap release -o 'jsonpath={.data.shop\.yaml}'   # the manifest
  kubectl exec deployment/shop -- wget -q -O - http://metrics/hostname
  ```
hints:
  - Which Service has no endpoints, and which port does it ask for? Compare the live Deployment with its manifest.
  - "`kubectl apply` sends a patch, in which two ports with one `containerPort` count as one."
  - Send the list of ports whole, as `kubectl replace` does, or do without the second entry.
needs: {pod-security: baseline}
watch:
  shop: deployment/shop
  pods: pods -l app=shop
define:
  settled: rolledOut(shop) && size(pods) == shop.spec.replicas && pods.all(p, ready(p))
steps:
  - kubectl: apply -f ../../manifests/port-patching/exercise/first.yaml
  - kubectl: apply -f ../../manifests/port-patching/exercise/shop.yaml
  - kubectl: create configmap release --from-file ../../manifests/port-patching/exercise/shop.yaml
  - eventually: settled
    within: 3m
  - kubectl: >-
      exec deployment/shop -- sh -c
      'for name in shop metrics; do if timeout 3 wget -q -O /dev/null http://$name/hostname; then echo $name; fi; done'
    until: result.stdout.trim() in ['shop', 'metrics']
  - expect: size(ports) == 1
within: 2m
solved:
  - expect: shop != null && shop.spec.replicas > 0
    say: The Deployment `shop` asks for a pod.
  - eventually: settled
    say: Every replica is up to date and ready.
  - &answers
    kubectl: exec deployment/shop -- timeout 3 wget -q -O - http://shop/hostname
    may-fail: true
    until: result.code == 0 && pods.exists(p, p.metadata.name == result.stdout.trim())
    within: 20s
    say: The Service `shop` answers.
  - <<: *answers
    kubectl: exec deployment/shop -- timeout 3 wget -q -O - http://metrics/hostname
    say: The Service `metrics` answers.
solution:
  - kubectl: >-
      patch deployment shop --type json -p '[{"op":"replace","path":"/spec/template/spec/containers/0/ports",
      "value":[{"name":"http","containerPort":8080},{"name":"metrics","containerPort":8080}]}]'
    say: >-
      To `kubectl apply` a port is known by its number, so it kept only one of the two names for 8080, and
      the Service that asks for the other found no port. This patch sends the list whole, as `kubectl replace` would.
