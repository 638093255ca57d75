# All that a proof may carry over from an object of each kind. A list has the fields of its items.
# A field with no word after it keeps its value, and `*` is any key. The words are those of `Leaf` in fields.rs.
x-parts:
  - &metadata {name, labels: {"*": label}}
  - &labels {labels: {"*": label}}
  - &selector
    matchLabels: {"*": word}
    matchExpressions: {key, operator, values: word}
  - &amounts {"*": }
  - &resources {requests: *amounts, limits: *amounts}
  - &near {labelSelector: *selector, topologyKey, matchLabelKeys, mismatchLabelKeys, namespaces, namespaceSelector: *selector}
  - &nodes
    matchExpressions: {key, operator, values}
    matchFields: {key, operator, values}
  - &reference {name, key, optional}
  - &probe
    {exec: {command}, httpGet: {path, port}, tcpSocket: {port}, initialDelaySeconds, periodSeconds, timeoutSeconds,
     successThreshold, failureThreshold, terminationGracePeriodSeconds}
  - &container
    name:
    restartPolicy:
    # The program, the hook and what a probe does are the stand-in's own by now.
    image:
    command:
    lifecycle: {preStop: {exec: {command}, sleep: {seconds}}}
    startupProbe: *probe
    livenessProbe: *probe
    readinessProbe: *probe
    ports: {name, containerPort, hostPort, protocol}
    env:
      name:
      value: variable
      valueFrom:
        fieldRef: {apiVersion, fieldPath}
        resourceFieldRef: {containerName, resource, divisor}
        configMapKeyRef: *reference
        secretKeyRef: *reference
    envFrom: {prefix, configMapRef: *reference, secretRef: *reference}
    volumeMounts: {name, mountPath: path, subPath: word, readOnly}
    resources: *resources
    securityContext: {runAsUser, runAsGroup, runAsNonRoot}
  - &pod
    restartPolicy:
    terminationGracePeriodSeconds:
    activeDeadlineSeconds:
    enableServiceLinks:
    automountServiceAccountToken:
    shareProcessNamespace:
    hostname: word
    subdomain: word
    nodeSelector: {"*": }
    tolerations: {key, operator, value, effect, tolerationSeconds}
    topologySpreadConstraints:
      {maxSkew, minDomains, topologyKey, whenUnsatisfiable, labelSelector: *selector, matchLabelKeys,
       nodeAffinityPolicy, nodeTaintsPolicy}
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
      emptyDir: {medium, sizeLimit}
      configMap: {name, optional, defaultMode, items: {key, path: word, mode}}
      secret: {secretName, optional, defaultMode, items: {key, path: word, mode}}
      persistentVolumeClaim: {claimName, readOnly}
  - &template {metadata: *labels, spec: *pod}
  - &strategy {type, rollingUpdate: {maxSurge, maxUnavailable, partition}}
  # Without a selector: the server gives a Job its own, and a live one's is of no use to another.
  - &job
    template: *template
    parallelism:
    completions:
    completionMode:
    activeDeadlineSeconds:
    backoffLimit:
    backoffLimitPerIndex:
    maxFailedIndexes:
    podReplacementPolicy:
    suspend:
    podFailurePolicy:
      rules: {action, onExitCodes: {containerName, operator, values}, onPodConditions: {type, status}}
    successPolicy: {rules: {succeededIndexes, succeededCount}}
  - &target {type, value, averageValue, averageUtilization}
  - &scaling {stabilizationWindowSeconds, selectPolicy, policies: {type, value, periodSeconds}}

x-object: {apiVersion, kind, metadata: *metadata}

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
    podManagementPolicy:
    updateStrategy: *strategy
    minReadySeconds:
    revisionHistoryLimit:
    ordinals: {start}
    persistentVolumeClaimRetentionPolicy: {whenDeleted, whenScaled}
    volumeClaimTemplates: {metadata: *metadata, spec: {accessModes, resources: *resources}}
DaemonSet:
  spec: {selector: *selector, template: *template, updateStrategy: *strategy, minReadySeconds, revisionHistoryLimit}
ReplicaSet:
  spec: {replicas, selector: *selector, template: *template, minReadySeconds}
ReplicationController:
  spec: {replicas, selector: {"*": word}, template: *template, minReadySeconds}
Job: {spec: *job}
CronJob:
  spec:
    {schedule, timeZone, concurrencyPolicy, startingDeadlineSeconds, suspend, successfulJobsHistoryLimit,
     failedJobsHistoryLimit, jobTemplate: {metadata: *labels, spec: *job}}
Service:
  spec:
    {selector: {"*": word}, ports: {name, port, targetPort, protocol}, clusterIP, type, publishNotReadyAddresses,
     sessionAffinity, externalTrafficPolicy, internalTrafficPolicy}
PersistentVolumeClaim:
  spec: {storageClassName, accessModes, resources: *resources}
# Its values were masked when it was read.
Secret: {data: {"*": }, stringData: {"*": }}
ConfigMap: {data: {"*": text}, binaryData: {"*": base64}}
PodDisruptionBudget:
  spec: {selector: *selector, minAvailable, maxUnavailable, unhealthyPodEvictionPolicy}
HorizontalPodAutoscaler:
  spec:
    scaleTargetRef: {apiVersion, kind, name}
    minReplicas:
    maxReplicas:
    targetCPUUtilizationPercentage:
    metrics: {type, resource: {name, target: *target}, containerResource: {name, container, target: *target}}
    behavior: {scaleUp: *scaling, scaleDown: *scaling}
ResourceQuota:
  spec: {hard: *amounts, scopes, scopeSelector: {matchExpressions: {scopeName, operator, values}}}
LimitRange:
  spec:
    limits: {type, max: *amounts, min: *amounts, default: *amounts, defaultRequest: *amounts, maxLimitRequestRatio: *amounts}
ServiceAccount: {}
