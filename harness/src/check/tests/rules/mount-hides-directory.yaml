- title: over /etc, and over the program's own folder
  objects:
    - &pod
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        volumes: &volumes [{name: v, configMap: {name: site}}, {name: empty, emptyDir: {}}]
        containers:
          - {name: a, volumeMounts: [{name: v, mountPath: /etc/}]}
          - {name: b, image: "example.com:5000/nginx:1.27", volumeMounts: [{name: v, mountPath: /etc/nginx}]}
  finds: [over-a-folder warning web, over-a-folder note web]
- title: a folder of its own, one file, and a folder to write in
  objects:
    - <<: *pod
      spec:
        volumes: *volumes
        containers:
          - name: nginx
            volumeMounts:
              - {name: v, mountPath: /etc/nginx/conf.d}
              - {name: v, mountPath: /etc/nginx/site.conf, subPath: site.conf}
              - {name: empty, mountPath: /etc/nginx}
  finds: []
