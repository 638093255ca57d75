# What `kubelore search` and the site's page must both find. `first` is the best hit, or null if nothing is to fit.
- {text: my config change did nothing, first: config-change-no-rollout}
- {text: 'metadata.annotations: Too long', first: configmap-too-large}
- {text: 'Waiting for deployment "shop" rollout to finish: 1 old replicas are pending termination...', first: rollout-status}

# Other forms of a word count, and so do its synonyms.
- {text: modifying configurations restarted nothing, first: config-change-no-rollout}
- {text: scheduling failures with affinities, first: anti-affinity}

# Names, hashes and numbers do not.
- {text: 'pod shop-5f6d8c7b9-k2j4h of "shop" was OOMKilled 12 times after 3h4m', first: memory-emptydir-counts}
- {text: 'pod webhook-5f6d8c7b9-k2j4h of "webhook" was OOMKilled 12 times after 3h4m', first: memory-emptydir-counts}
- {text: 'pod cronjob-forbid-5f6d8c7b9-k2j4h of "cronjob-forbid" was OOMKilled 12 times after 3h4m', first: memory-emptydir-counts}
- {text: 'pod seccomp-5f6d8c7b9-k2j4h of "seccomp" was OOMKilled 12 times after 3h4m', first: memory-emptydir-counts}

# Of a described pod, only the trouble counts.
- first: null
  text: |
    Name:             cronjob-webhook-7d9c6b5f4d-x2x7q
    Namespace:        quota
    Service Account:  default
    Node:             worker-2/10.0.0.7
    Labels:           app=statefulset
    Status:           Running
    Containers:
      web:
        Liveness:     http-get http://:8080/healthz delay=0s timeout=1s period=10s #success=1 #failure=3
        Mounts:
          /data from data (rw)
    Volumes:
      data:
        Type:       PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)
    Tolerations:    node.kubernetes.io/unreachable:NoExecute op=Exists for 300s
    Events:
      Normal   Scheduled  2m  default-scheduler  Successfully assigned quota/web to worker-2
- first: rwo-rolling-update
  text: |
    Name:             cronjob-webhook-7d9c6b5f4d-x2x7q
    Namespace:        quota
    Service Account:  default
    Node:             worker-2/10.0.0.7
    Labels:           app=statefulset
    Status:           Running
    Containers:
      web:
        Liveness:     http-get http://:8080/healthz delay=0s timeout=1s period=10s #success=1 #failure=3
        Mounts:
          /data from data (rw)
    Volumes:
      data:
        Type:       PersistentVolumeClaim (a reference to a PersistentVolumeClaim in the same namespace)
    Tolerations:    node.kubernetes.io/unreachable:NoExecute op=Exists for 300s
    Events:
      Normal   Scheduled  2m  default-scheduler  Successfully assigned quota/web to worker-2
      Warning  FailedAttachVolume  2m  attachdetach-controller  Multi-Attach error for volume "pvc-1f3a"

- {text: 'x509: certificate signed by unknown authority', first: null}
- {text: how long to boil an egg, first: null}
- {text: the of and, first: null}
- {text: constructor __proto__, first: null}
- {text: '12345', first: null}
- {text: 端口, first: null}
