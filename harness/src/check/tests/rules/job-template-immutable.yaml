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
