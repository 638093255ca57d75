# What an object has where its manifest is silent: Kubernetes' defaults, and empty lists and maps.
# A list's one item is the defaults of each item. A key that ends in `?` counts only where the object has it.
x-probe: &probe
  {initialDelaySeconds: 0, periodSeconds: 10, timeoutSeconds: 1, successThreshold: 1, failureThreshold: 3}
x-container: &container
  command: []
  args: []
  env: [{value: ""}]
  envFrom: [{prefix: ""}]
  ports: [{protocol: TCP}]
  volumeMounts: [{readOnly: false, subPath: ""}]
  resources: {requests: {}, limits: {}}
  securityContext: {}
  lifecycle: {}
  livenessProbe?: *probe
  readinessProbe?: *probe
  startupProbe?: *probe
x-job: &job {parallelism: 1, backoffLimit: 6}
x-rules: &rules [{apiGroups: [], resources: [], resourceNames: [], verbs: []}]
x-webhooks: &webhooks [{failurePolicy: Fail, timeoutSeconds: 10, namespaceSelector: {}, objectSelector: {}, rules: []}]

any:
  metadata: &metadata {name: "", labels: {}, annotations: {}}
pod:
  metadata: *metadata
  spec:
    containers: [*container]
    initContainers: [*container]
    volumes: []
    tolerations: []
    topologySpreadConstraints: []
    nodeSelector: {}
    affinity: {}
    securityContext: {}
    restartPolicy: Always
    terminationGracePeriodSeconds: 30
    dnsPolicy: ClusterFirst
    enableServiceLinks: true
    hostNetwork: false
    serviceAccountName: default

Deployment:
  spec: {replicas: 1, minReadySeconds: 0, progressDeadlineSeconds: 600, strategy: {type: RollingUpdate}}
StatefulSet:
  spec:
    replicas: 1
    minReadySeconds: 0
    podManagementPolicy: OrderedReady
    updateStrategy: {type: RollingUpdate}
    persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}
    volumeClaimTemplates: []
DaemonSet:
  spec: {minReadySeconds: 0, updateStrategy: {type: RollingUpdate}}
ReplicaSet: {spec: {replicas: 1}}
ReplicationController: {spec: {replicas: 1}}
Job: {spec: *job}
CronJob:
  spec: {concurrencyPolicy: Allow, suspend: false, jobTemplate: {spec: *job}}
Service:
  spec: {type: ClusterIP, selector: {}, ports: [{protocol: TCP}], publishNotReadyAddresses: false}
PersistentVolumeClaim: {spec: {accessModes: [], volumeMode: Filesystem}}
PersistentVolume: {spec: {accessModes: [], persistentVolumeReclaimPolicy: Retain}}
HorizontalPodAutoscaler: {spec: {minReplicas: 1}}
ConfigMap: {data: {}, binaryData: {}}
Secret: {type: Opaque, data: {}, stringData: {}}
ResourceQuota: {spec: {hard: {}}}
LimitRange: {spec: {limits: []}}
Role: {rules: *rules}
ClusterRole: {rules: *rules}
RoleBinding: {subjects: []}
ClusterRoleBinding: {subjects: []}
ValidatingWebhookConfiguration: {webhooks: *webhooks}
MutatingWebhookConfiguration: {webhooks: *webhooks}
