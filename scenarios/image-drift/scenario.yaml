# yaml-language-server: $schema=../../docs/scenario.schema.json
format: 2
title: One image in the Deployment, different code in its pods
tags: [workloads, rollout]
level: intermediate
highlight: [image, imagePullPolicy]
keywords: >-
  same tag, latest, different or older build, version, code on another node; pushed a new image but the pod
  runs the old one; cached, stale, not pulled; manifest unchanged; imagePullPolicy; rebuilt docker mutable
  overwritten retagged inconsistent mismatch outdated replicas behave previous checksum redeployed ecr harbor
  ci already present machine reflected bugfix
about: |
  **What you see.** After an update the Deployment shows the new image, tagged with a commit hash and
  pulled `Always`. Yet one of its two pods runs old code. Deleting the pods mends it.

  **Why.** The report behind this was never answered, so its cause is not known. Several mechanisms fit,
  and most come down to this: a tag is a name that can be moved, and it is looked up anew for each
  container that starts. Compare `imageID` in the pods' statuses to tell them apart.

  - Two `imageID`s, and deleting the pods mends it: the tag was pushed again between two pulls. This
    fits best.
  - The odd pod has a restart: it pulled the moved tag when its container started again.
  - The code follows the node, and deleting does not help: `IfNotPresent` found an old image there.
  - The pods show `2/2`: a container was renamed by hand, and `kubectl apply` added a second.

  **What to do.** Deploy by digest, `image: NAME@sha256:...`, or have the registry refuse to move tags.
  Do not count on `kubectl rollout undo`: it restores the name, not the code.
sources:
  - https://kubernetes.io/docs/concepts/containers/images/
  - https://github.com/kubernetes/kubernetes/issues/33664

needs: {pod-security: baseline}

watch:
  deployment: deployment/shop
  pods: pods -l app=shop

define:
  containers: deployment.spec.template.spec.containers
  images: pods.map(p, p.spec.containers.map(c, c.image)).flatten().distinct()
  digests: pods.map(p, p.status.containerStatuses.map(c, c.imageID.split('@')[1])).flatten().distinct()
  drifted: size(digests) > 1

setup:
  - image: {push: "shop:3e1d0c7", files: {/code: old}}
    as: first
    say: A release, tagged with its commit. The file /code stands for the application.

x-steps:
  - &deploy
    kubectl: apply -f -
    stdin-file: ../../manifests/image-drift/deployment.yaml
    replace: {"busybox:1.37": "${{ first.ref }}"}
  - &deploy-one
    <<: *deploy
    replace: {"busybox:1.37": "${{ first.ref }}", "replicas: 2": "replicas: 1"}
  - &settle
    eventually: rolledOut(deployment) && size(pods) == deployment.spec.replicas && pods.all(p, ready(p))
    within: 3m
    say: The rollout is complete, and every pod is ready.
  - &move-the-tag
    image: {push: "shop:3e1d0c7", files: {/code: new}}
    as: moved
    say: A build runs again, and pushes other code under the same tag.
  - &push-the-next
    image: {push: "shop:9f2c1ab", files: {/code: new}}
    as: next
    say: The next release, under a tag of its own.
  - &replace-one-pod
    kubectl: delete pod ${{ pods[0].metadata.name }}
    within: 3m
  - &show
    kubectl: >-
      get pods -o
      custom-columns=NAME:.metadata.name,IMAGE:.spec.containers[*].image,ID:.status.containerStatuses[*].imageID
  - &read-one
    kubectl: exec ${{ pods[0].metadata.name }} -- cat /code
  - &read-other
    kubectl: exec ${{ pods[1].metadata.name }} -- cat /code
  - &read-both
    steps:
      - {<<: *read-one, as: one}
      - {<<: *read-other, as: other}
  - &rename-then-apply
    steps:
      - *deploy-one
      - kubectl: >-
          patch deployment shop --type json
          -p '[{"op":"replace","path":"/spec/template/spec/containers/0/name","value":"web"}]'
        say: Somebody renames the live container, as with kubectl edit. The manifest keeps the old name.
      - *settle
      - *push-the-next
      - <<: *deploy
        replace: &next-release {"busybox:1.37": "${{ next.ref }}", "replicas: 2": "replicas: 1"}
        ask: We apply the manifest with the new image. What happens to the renamed container?

cases:
  - name: tag-pushed-twice
    title: The tag moves between two pods' pulls
    role: pitfall
    steps:
      - *deploy
      - *settle
      - image: {push: "shop:9f2c1ab", files: {/code: old}}
        as: stale
        say: The next commit is built from a stale cache, so its tag holds the old code.
      - kubectl: set image deployment/shop shop=${{ stale.ref }}
      - *settle
      - <<: *push-the-next
        say: The build is run again, and pushes the right code under the same tag.
      - <<: *replace-one-pod
        ask: One pod is replaced, as after an eviction. Both have the same spec. Do they run the same code?
      - *settle
      - *read-both
      - expect: "[one.stdout, other.stdout].sort() == ['new', 'old']"
        say: One runs the new code, and one the old.
      - *show
      - expect: drifted && images == [next.ref] && containers[0].image == next.ref
        say: Every spec names the same image. Only imageID tells the pods apart.
      - kubectl: delete pods --selector app=shop
        within: 3m
        say: Deleting the pods makes both pull again.
      - *settle
      - {<<: *read-one, as: one_again}
      - {<<: *read-other, as: other_again}
      - expect: "!drifted && one_again.stdout == 'new' && other_again.stdout == 'new'"
        say: That mends it, and destroys the evidence.

  - name: container-restarts
    title: A restarted container comes back with other code
    role: pitfall
    steps:
      - *deploy
      - *settle
      - let: {uids: "pods.map(p, p.metadata.uid)"}
      - {<<: *read-one, as: before}
      - *move-the-tag
      - kubectl: exec ${{ pods[0].metadata.name }} -- kill 1
        # The container may take the command down with it.
        may-fail: true
        ask: Nobody deploys anything. One process exits, and is restarted in its pod. Which code does it run?
      - eventually: pods[0].status.containerStatuses[0].restartCount == 1 && running(pods[0])
        within: 3m
        say: The container has restarted.
      - *read-both
      - expect: before.stdout == 'old' && one.stdout == 'new' && other.stdout == 'old'
        say: The new code. Always means at every start of a container.
      - expect: drifted && pods.map(p, p.metadata.uid) == uids
        say: These are the same two pods as before. The restart count is the clue.

  - name: pin-by-digest
    title: A digest names the same code for ever
    role: fix
    steps:
      - <<: *deploy
        replace: {"busybox:1.37": "${{ first.ref }}@${{ first.digest }}"}
        say: The tag stays for people to read. The digest after it decides what is pulled.
      - *settle
      - *move-the-tag
      - *replace-one-pod
      - *settle
      - *read-both
      - expect: "!drifted && digests == [first.digest] && moved.digest != first.digest"
        say: The tag has moved, and the new pod has the same imageID as the other.
      - expect: one.stdout == 'old' && other.stdout == 'old'
        say: Both run what was deployed. New code now takes a new rollout.

  - name: undo-keeps-the-code
    title: rollout undo restores the tag, not the code
    role: caveat
    steps:
      - *deploy-one
      - *settle
      - expect: digests == [first.digest]
        say: The first revision runs the old code.
      - *push-the-next
      - kubectl: set image deployment/shop shop=${{ next.ref }}
      - *settle
      - *move-the-tag
      - kubectl: rollout undo deployment/shop
        ask: The new code is bad, so we roll back. Which code do we get?
      - *settle
      - {<<: *read-one, as: after}
      - expect: images == [first.ref] && digests == [moved.digest] && after.stdout == 'new'
        say: The spec is that of the first revision, and the code is still the new one. A revision holds only the name.

  - name: cached-on-one-node
    title: With IfNotPresent, the code follows the node
    role: pitfall
    needs: {workers: 2}
    steps:
      - &on-the-first-node
        kubectl: apply -f -
        stdin-file: ../../manifests/image-drift/cached.yaml
        replace:
          "busybox:1.37": ${{ first.ref }}
          "kubernetes.io/os: linux": "kubernetes.io/hostname: ${{ workers[0] }}"
      - <<: *settle
        say: The pod runs on ${{ workers[0] }}, which keeps the image now that it has pulled it.
      - *move-the-tag
      - kubectl: patch deployment shop -p '{"spec":{"template":{"spec":{"nodeSelector":{"kubernetes.io/hostname":"${{ workers[1] }}"}}}}}'
        say: On ${{ workers[1] }}, which has never seen the tag, the pod has to pull.
      - *settle
      - {<<: *read-one, as: elsewhere}
      - expect: elsewhere.stdout == 'new' && digests == [moved.digest]
        say: It runs the new code.
      - <<: *on-the-first-node
        ask: The registry has only the new code under this tag. We send the pod back to ${{ workers[0] }}. Which code starts?
      - *settle
      - {<<: *read-one, as: back}
      - expect: back.stdout == 'old' && digests == [first.digest]
        say: The old code. The node has an image of that name, and does not ask.
      - *replace-one-pod
      - *settle
      - {<<: *read-one, as: again}
      - expect: again.stdout == 'old' && digests == [first.digest]
        say: Deleting the pod does not help, which tells this cause from the others.

  - name: renamed-container
    title: A renamed container lives on beside its successor
    role: pitfall
    steps:
      - *rename-then-apply
      - *settle
      - expect: drifted && containers.map(c, c.name) == ['shop', 'web']
        say: It stays. apply knows containers by name, and removes only what it added itself.
      - <<: *read-one
        as: by_default
      - kubectl: exec ${{ pods[0].metadata.name }} --container web -- cat /code
        as: hidden
      - expect: by_default.stdout == 'new' && hidden.stdout == 'old'
        say: exec picks the first container, where all is well. The old code runs in the second.

  - name: replace-the-deployment
    title: kubectl replace leaves only the manifest's container
    role: fix
    steps:
      - *rename-then-apply
      - expect: containers.map(c, c.name) == ['shop', 'web']
        say: There are two containers, as before.
      - kubectl: replace -f -
        stdin-file: ../../manifests/image-drift/deployment.yaml
        replace: *next-release
        say: replace merges nothing, so what was changed by hand is gone.
      - *settle
      - expect: "!drifted && digests == [next.digest] && containers.map(c, c.name) == ['shop']"
        say: One container, with the new code.
