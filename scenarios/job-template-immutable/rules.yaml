# yaml-language-server: $schema=../../docs/scenario.schema.json#/definitions/Rules
detect:
  - name: changed
    severity: error
    # It may have deleted itself by now. Of a suspended Job, some fields can be changed.
    note-when: has(oldObject.spec.ttlSecondsAfterFinished) || oldObject.spec.?suspend.orValue(false)
    pitfall: cannot-run-again
    mended-by: [name-for-each-release, replace-by-force, time-to-live]
    kinds: Job
    when: >-
      object.metadata.name != '' && !isRecreated(object) && oldObject.spec.?ttlSecondsAfterFinished.orValue(3600) >= 3600
      && pod != oldObject.pod && written.spec.template != oldWritten.spec.template
    at: object.spec.template
    message: >-
      The pod template of the Job `${{ object.metadata.name }}` changes, and its name does not. The API server refuses
      the update for as long as the old Job exists, finished or not.
    fix: Give the Job a new name, or send it with `kubectl replace --force`.
    patch:
      object.metadata.name: ${{ object.metadata.name.find('^.{0,60}[a-z0-9]') }}-2
    proof:
      # The stand-ins have neither the images nor the commands, which are what mostly changes. This takes their place.
      change:
        pod.spec.containers[0].command: [echo, first-release]
        object.spec.suspend: null
      watch: {pods: pods}
      setup:
        - kubectl: apply -f ${{ old }}
      pitfall:
        - kubectl: apply -f -
          stdin-file: ${{ manifest }}
          replace: {first-release: second-release}
          fails: (?s)spec.template.*field is immutable
          say: The API server refuses the Job with a changed template.
      fix:
        - kubectl: apply -f -
          stdin-file: ${{ manifest }}
          replace: {first-release: second-release}
        - eventually: >-
            pods.exists(p, 'second-release' in p.spec.containers[0].command
            && p.status.phase in ['Running', 'Succeeded'])
          say: Under a new name it is accepted, and runs.

  - name: fixed-name
    severity: warning
    # A name with a number in it may well change with each release.
    note-when: size(versioned) == 0 || object.metadata.name.matches('[0-9]')
    pitfall: cannot-run-again
    mended-by: replace-by-force
    kinds: Job
    define:
      versioned: >-
        ['helm.sh/chart', 'chart', 'app.kubernetes.io/version']
        .filter(k, string(pod.metadata.labels[?k].orValue('')).matches(r'[0-9]\.[0-9]'))
    when: >-
      object.metadata.name != '' && !has(object.spec.ttlSecondsAfterFinished) && !isRecreated(object)
      && !has(object.metadata.ownerReferences)
    at: object.metadata.name
    message: >-
      The Job `${{ object.metadata.name }}` stays when it has finished, and does not run again. If a later release keeps
      its name and changes its pod
      template${{ size(versioned) > 0 ? ', as the label `' + versioned[0] + '` will' : '' }}, that update is refused.
    fix: Set `ttlSecondsAfterFinished`, give each release's Job a name of its own, or make it a Helm hook.
    patch: {object.spec.ttlSecondsAfterFinished: 600}

near-misses:
  - title: a new image
    old:
      - &job
        apiVersion: batch/v1
        kind: Job
        metadata: {name: job}
        spec: {template: &first {spec: {containers: [{image: "a:1"}]}}}
    objects: [&next {<<: *job, spec: {template: {spec: {containers: [{image: "a:2"}]}}}}]
    finds: [changed error job, fixed-name note job]
  - title: a default is spelled out
    old: [*job]
    objects: [{<<: *job, spec: {template: {spec: {dnsPolicy: ClusterFirst, containers: [{image: "a:1"}]}}}}]
    finds: [fixed-name note job]
  - title: a hook
    old: [*job]
    objects: [{<<: *next, metadata: {name: job, annotations: {helm.sh/hook: pre-upgrade}}}]
    finds: []
  - title: the old one deletes itself soon
    old: [&brief {<<: *job, spec: {ttlSecondsAfterFinished: 60, template: *first}}]
    objects: [*next]
    finds: [fixed-name note job]
  - title: or after a day
    old: [{<<: *job, spec: {ttlSecondsAfterFinished: 86400, template: *first}}]
    objects: [*next]
    finds: [changed note job, fixed-name note job]
  - title: the chart's version is on its pods
    objects: [&versioned {<<: *job, spec: {template: {<<: *first, metadata: {labels: {helm.sh/chart: a-1.2.0}}}}}]
    finds: [fixed-name warning job]
  - title: and a revision in its name
    objects: [{<<: *versioned, metadata: {name: job-1}}]
    finds: [fixed-name note job-1]
  - title: a time to live
    objects: [*brief]
    finds: []
  - title: a generated name
    objects: [{<<: *job, metadata: {generateName: job-}}]
    finds: []
