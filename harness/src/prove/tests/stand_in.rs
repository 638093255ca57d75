//! What a proof must not carry over.

use serde_json::Value as Json;

use crate::check::input::Literals;
use crate::check::tests::read;
use crate::prove::fields::Fields;
use crate::prove::stand_in::StandIns;
use crate::spec::Kept;

/// Each `USERS` is something that must not reach a cluster.
const HOSTILE: &str = "
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: agent, namespace: USERS, finalizers: [USERS], annotations: {a: USERS}}
spec:
  template:
    metadata:
      annotations: {container.apparmor.security.beta.kubernetes.io/agent: USERS}
    spec:
      hostNetwork: USERS
      hostPID: USERS
      nodeName: USERS
      serviceAccountName: USERS
      priorityClassName: USERS
      imagePullSecrets: [{name: USERS}]
      ephemeralContainers: [{image: USERS}]
      securityContext: {runAsUser: 7, sysctls: [{name: USERS}]}
      initContainers: [{name: first, image: USERS, command: [USERS]}]
      containers:
        - name: agent
          image: USERS
          command: [USERS]
          args: [USERS]
          securityContext: {privileged: USERS, capabilities: {add: [USERS]}}
          env: [{name: LD_PRELOAD, value: USERS}, {name: A, valueFrom: {secretKeyRef: {name: s, key: a}}}]
          ports: [{containerPort: 80, hostIP: USERS}, {containerPort: '; USERS', protocol: TCP}]
          lifecycle:
            postStart: {exec: {command: [USERS]}}
            preStop: {exec: {command: [sh, -c, sleep 5; USERS]}}
          readinessProbe: {httpGet: {host: USERS, path: USERS, port: 81}}
          livenessProbe: {exec: {command: [USERS]}}
          volumeMounts: [{name: root, mountPath: /USERS}, {name: own, mountPath: /own, mountPropagation: USERS}]
      volumes:
        - {name: root, hostPath: {path: USERS}}
        - {name: own, emptyDir: {}, hostPath: {path: USERS}}
        - {name: far, nfs: {server: USERS}}
        - {name: image, image: {reference: USERS}}
---
apiVersion: v1
kind: Service
metadata: {name: agent}
spec: {type: ExternalName, externalName: USERS, externalIPs: [USERS], ports: [{port: 80, nodePort: USERS}]}
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {volumeName: USERS, storageClassName: USERS, dataSource: {name: USERS}}
---
apiVersion: v1
kind: Secret
metadata: {name: s}
stringData: {a: USERS}
";

#[test]
fn no_image_program_host_path_privilege_or_secret_carries_over() {
    let keep =
        [Kept::Placement, Kept::Probes, Kept::Resources, Kept::User, Kept::HostPorts, Kept::ServiceType];
    let set = Literals::default();
    let stand_ins = StandIns { keep: &keep, others: &[], fields: Fields::new([], &set) };
    let mut all: Json = read(HOSTILE).iter().map(|it| stand_ins.of(&it.json).unwrap()).collect();
    let pod = &mut all[0]["spec"]["template"]["spec"];
    assert_eq!(pod["securityContext"]["runAsUser"], 7);
    assert_eq!(
        pod["containers"][0]["command"][2],
        "trap exit TERM; httpd -p 80 -h /etc; httpd -p 81 -h /etc; sleep 86400 & wait"
    );
    // The API server refuses this one.
    pod["containers"][0]["ports"][1].take();
    assert!(!all.to_string().contains("USERS"), "{all:#}");

    let volume = read("{apiVersion: v1, kind: PersistentVolume, spec: {hostPath: {path: /}}}");
    assert_eq!(stand_ins.of(&volume[0].json).unwrap_err(), "there is no stand-in for a PersistentVolume");
}

#[test]
fn text_that_looks_like_another_type_is_written_as_text() {
    let texts = [
        "yes", "y", "N", "on", "Off", "0644", "0o17", "0x1F", "0b11", "1_000", "1e3", ".5", "+1", "~", "",
        "a: b", "a\n",
    ];
    for text in texts {
        let json = serde_json::json!({"apiVersion": "v1", "kind": "ConfigMap", "data": {text: text}});
        let written = crate::prove::scenario::yaml(&json);
        assert_eq!(*read(&written)[0].json, json, "{written}");
    }
}
