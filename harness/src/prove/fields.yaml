# All that a proof may carry over from an object of each kind. A list has the fields of its items.
# A field with no word after it keeps its value but for those of `--set`, and `*` is any key.
# The words are those of `Leaf` in fields.rs.
x-parts:
  - &metadata {name, labels: {"*": label}}
  - &labels {labels: {"*": label}}
  - &selector
    matchLabels: {"*": }
    matchExpressions: {key, operator: setting, values}
  - &amounts {"*": setting}
  - &resources {requests: *amounts, limits: *amounts}
  - &near {labelSelector: *selector, topologyKey, matchLabelKeys, mismatchLabelKeys, namespaces, namespaceSelector: *selector}
  - &nodes
    matchExpressions: {key, operator: setting, values}
    matchFields: {key, operator: setting, values}
  - &reference {name, key, optional}
  - &probe
    {exec: {command: setting}, httpGet: {path: setting, port}, tcpSocket: {port}, initialDelaySeconds, periodSeconds, timeoutSeconds,
     successThreshold, failureThreshold, terminationGracePeriodSeconds}
  - &container
    name:
    restartPolicy: setting
    # The program, the hook and what a probe does are the stand-in's own by now.
    image: setting
    command: setting
    lifecycle: {preStop: {exec: {command: setting}, sleep: {seconds}}}
    startupProbe: *probe
    livenessProbe: *probe
    readinessProbe: *probe
    ports: {name, containerPort, hostPort, protocol: setting}
    env:
      name:
      value: variable
      valueFrom:
        fieldRef: {apiVersion: setting, fieldPath: setting}
        resourceFieldRef: {containerName, resource: setting, divisor: setting}
        configMapKeyRef: *reference
        secretKeyRef: *reference
    envFrom: {prefix, configMapRef: *reference, secretRef: *reference}
    volumeMounts: {name, mountPath, subPath, readOnly}
    resources: *resources
    securityContext: {runAsUser, runAsGroup, runAsNonRoot}
  - &pod
    restartPolicy: setting
    terminationGracePeriodSeconds:
    activeDeadlineSeconds:
    enableServiceLinks:
    automountServiceAccountToken:
    shareProcessNamespace:
    hostname:
    subdomain:
    nodeSelector: {"*": }
    tolerations: {key, operator: setting, value, effect: setting, tolerationSeconds}
    topologySpreadConstraints:
      {maxSkew, minDomains, topologyKey, whenUnsatisfiable: setting, labelSelector: *selector, matchLabelKeys,
       nodeAffinityPolicy: setting, nodeTaintsPolicy: setting}
    affinity:
      podAntiAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: *near
        preferredDuringSchedulingIgnoredDuringExecution: {weight, podAffinityTerm: *near}
      nodeAffinity:
        requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: *nodes}
        preferredDuringSchedulingIgnoredDuringExecution: {weight, preference: *nodes}
    securityContext: {runAsUser, runAsGroup, runAsNonRoot, fsGroup}
    initContainers: *container
    containers: *container
    volumes:
      name:
      emptyDir: {medium: setting, sizeLimit: setting}
      configMap: {name, optional, defaultMode, items: {key, path, mode}}
      secret: {secretName, optional, defaultMode, items: {key, path, mode}}
      persistentVolumeClaim: {claimName, readOnly}
  - &template {metadata: *labels, spec: *pod}
  - &strategy {type: setting, rollingUpdate: {maxSurge: setting, maxUnavailable: setting, partition}}
  # Without a selector: the server gives a Job its own, and a live one's is of no use to another.
  - &job
    template: *template
    parallelism:
    completions:
    completionMode: setting
    activeDeadlineSeconds:
    backoffLimit:
    backoffLimitPerIndex:
    maxFailedIndexes:
    podReplacementPolicy: setting
    suspend:
    podFailurePolicy:
      rules: {action: setting, onExitCodes: {containerName, operator: setting, values}, onPodConditions: {type: setting, status: setting}}
    successPolicy: {rules: {succeededIndexes: setting, succeededCount}}
  - &target {type: setting, value: setting, averageValue: setting, averageUtilization}
  - &scaling {stabilizationWindowSeconds, selectPolicy: setting, policies: {type: setting, value, periodSeconds}}

x-object: {apiVersion: setting, kind: setting, metadata: *metadata}

Pod: {spec: *pod}
Deployment:
  spec:
    {replicas, selector: *selector, template: *template, strategy: *strategy, minReadySeconds, paused,
     progressDeadlineSeconds, revisionHistoryLimit}
StatefulSet:
  spec:
    replicas:
    selector: *selector
    template: *template
    serviceName:
    podManagementPolicy: setting
    updateStrategy: *strategy
    minReadySeconds:
    revisionHistoryLimit:
    ordinals: {start}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: setting, whenScaled: setting}
    volumeClaimTemplates: {metadata: *metadata, spec: {accessModes: setting, resources: *resources}}
DaemonSet:
  spec: {selector: *selector, template: *template, updateStrategy: *strategy, minReadySeconds, revisionHistoryLimit}
ReplicaSet:
  spec: {replicas, selector: *selector, template: *template, minReadySeconds}
ReplicationController:
  spec: {replicas, selector: {"*": }, template: *template, minReadySeconds}
Job: {spec: *job}
CronJob:
  spec:
    {schedule: setting, timeZone: setting, concurrencyPolicy: setting, startingDeadlineSeconds, suspend,
     successfulJobsHistoryLimit, failedJobsHistoryLimit, jobTemplate: {metadata: *labels, spec: *job}}
Service:
  spec:
    {selector: {"*": }, ports: {name, port, targetPort, protocol: setting}, clusterIP: setting, type: setting, publishNotReadyAddresses,
     sessionAffinity: setting, externalTrafficPolicy: setting, internalTrafficPolicy: setting}
PersistentVolumeClaim:
  spec: {storageClassName: setting, accessModes: setting, resources: *resources}
# Its values were masked when it was read.
Secret: {data: {"*": }, stringData: {"*": }}
ConfigMap: {data: {"*": text}, binaryData: {"*": base64}}
PodDisruptionBudget:
  spec: {selector: *selector, minAvailable: setting, maxUnavailable: setting, unhealthyPodEvictionPolicy: setting}
HorizontalPodAutoscaler:
  spec:
    scaleTargetRef: {apiVersion: setting, kind: setting, name}
    minReplicas:
    maxReplicas:
    targetCPUUtilizationPercentage:
    metrics: {type: setting, resource: {name: setting, target: *target}, containerResource: {name: setting, container, target: *target}}
    behavior: {scaleUp: *scaling, scaleDown: *scaling}
ResourceQuota:
  spec: {hard: *amounts, scopes: setting, scopeSelector: {matchExpressions: {scopeName: setting, operator: setting, values}}}
LimitRange:
  spec:
    limits: {type: setting, max: *amounts, min: *amounts, default: *amounts, defaultRequest: *amounts, maxLimitRequestRatio: *amounts}
ServiceAccount: {}
