//! The user's objects, made safe to run: busybox takes each program's place, and only listed fields carry over.

use itertools::Itertools;
use regex::regex;
use serde_json::{Value as Json, json};

use super::fields::Fields;
use crate::check::without_nulls;
use crate::cluster::BUSYBOX;
use crate::object::kinds::{self, Trait};
use crate::object::{self, entries, items, listed, word};
use crate::spec::Kept;

/// A mount there would hide what the stand-in runs on.
const SYSTEM_FOLDERS: [&str; 9] = ["", "/bin", "/sbin", "/usr", "/usr/bin", "/lib", "/etc", "/proc", "/dev"];
const PROBES: [&str; 3] = ["startupProbe", "livenessProbe", "readinessProbe"];
const USER: &str = "runAsUser runAsGroup runAsNonRoot";

pub struct StandIns<'a> {
    pub keep: &'a [Kept],
    /// The objects that come along, and so can be mounted.
    pub others: &'a [Json],
    pub fields: Fields<'a>,
}

fn pick(json: &Json, keys: &str) -> Json {
    entries(json).filter(|(key, _)| listed(keys, key)).map(|(key, value)| (key, value.clone())).collect()
}

fn add(to: &mut Json, more: Json) {
    if let (Json::Object(to), Json::Object(more)) = (to, more) {
        to.extend(more.into_iter().filter(|(_, it)| !it.is_null() && *it != json!({}) && *it != json!([])));
    }
}

impl StandIns<'_> {
    pub fn of(&self, object: &Json) -> Result<Json, String> {
        let (object, kind) = (without_nulls(object), kinds::of(object));
        let mut own = pick(&object, "apiVersion kind");
        own["metadata"] = pick(&object["metadata"], "name labels");
        if object::name(&own).is_empty() {
            own["metadata"]["name"] = format!("{}0", word(&object["metadata"]["generateName"])).into();
        }
        let spec = &object["spec"];
        let content = match kind.as_str() {
            "Pod" => self.pod(&object, object::name(&own)),
            _ if kinds::has(&kind, Trait::Workload) => {
                json!({"spec": self.workload(&kind, object.clone())?["spec"]})
            }
            "Service" => json!({"spec": self.service(spec)}),
            "PersistentVolumeClaim" => {
                let amount = json!({"requests": {"storage": "1Gi"}});
                json!({"spec": {"storageClassName": "standard", "accessModes": spec["accessModes"], "resources": amount}})
            }
            _ => pick(&object, "spec data stringData binaryData"),
        };
        add(&mut own, content);
        self.fields.of(&kind, &own).ok_or_else(|| format!("there is no stand-in for a {kind}"))
    }

    fn keeps(&self, part: Kept) -> bool {
        self.keep.contains(&part)
    }

    fn workload(&self, kind: &str, mut object: Json) -> Result<Json, String> {
        let template = kinds::template_mut(kind, &mut object).ok_or("it has no pod template")?;
        *template = self.pod(template, String::new());
        if let Some(spec) = object["spec"].as_object_mut().filter(|_| !self.keeps(Kept::Probes)) {
            spec.shift_remove("minReadySeconds");
        }
        Ok(object)
    }

    fn service(&self, spec: &Json) -> Json {
        let mut own = pick(spec, "selector publishNotReadyAddresses sessionAffinity");
        let ports: Json =
            items(&spec["ports"]).iter().map(|it| pick(it, "name port targetPort protocol")).collect();
        add(&mut own, json!({"ports": ports, "clusterIP": (spec["clusterIP"] == "None").then_some("None")}));
        if self.keeps(Kept::ServiceType) && spec["type"] != "ExternalName" {
            add(&mut own, pick(spec, "type externalTrafficPolicy internalTrafficPolicy"));
        }
        own
    }

    fn pod(&self, template: &Json, name: String) -> Json {
        let (written, mut metadata) = (&template["spec"], json!({}));
        add(&mut metadata, json!({"name": (!name.is_empty()).then_some(name)}));
        // A live Job's pods have these from the server.
        let is_written = |key: &str| !["controller-uid", "job-name"].iter().any(|it| key.ends_with(it));
        let labels = entries(&template["metadata"]["labels"]);
        let labels: Json =
            labels.filter(|(key, _)| is_written(key)).map(|(key, it)| (key, it.clone())).collect();
        add(&mut metadata, json!({"labels": labels}));
        let kept = "restartPolicy terminationGracePeriodSeconds activeDeadlineSeconds topologySpreadConstraints \
            enableServiceLinks hostname subdomain shareProcessNamespace";
        let mut spec = pick(written, kept);
        add(
            &mut spec,
            json!({"automountServiceAccountToken": false, "affinity": pick(&written["affinity"], "podAntiAffinity")}),
        );
        if self.keeps(Kept::Placement) {
            add(&mut spec, pick(written, "nodeSelector tolerations"));
            add(&mut spec, json!({"affinity": pick(&written["affinity"], "podAntiAffinity nodeAffinity")}));
        }
        if self.keeps(Kept::User) {
            let user = pick(&written["securityContext"], &format!("{USER} fsGroup"));
            add(&mut spec, json!({"securityContext": user}));
        }
        let volumes: Vec<Json> = items(&written["volumes"]).iter().filter_map(|it| self.volume(it)).collect();
        for (list, is_init) in [("initContainers", true), ("containers", false)] {
            let all = items(&written[list]).iter().map(|it| self.container(it, is_init, &volumes));
            add(&mut spec, json!({list: all.collect::<Json>()}));
        }
        add(&mut spec, json!({"volumes": volumes}));
        json!({"metadata": metadata, "spec": spec})
    }

    fn has(&self, kind: &str, name: &Json) -> bool {
        self.others.iter().any(|it| it["kind"] == kind && it["metadata"]["name"] == *name)
    }

    /// Only an empty folder, or an object that comes along.
    fn volume(&self, volume: &Json) -> Option<Json> {
        let sources = [
            ("emptyDir", volume["emptyDir"].is_object()),
            ("configMap", self.has("ConfigMap", &volume["configMap"]["name"])),
            ("secret", self.has("Secret", &volume["secret"]["secretName"])),
            (
                "persistentVolumeClaim",
                self.has("PersistentVolumeClaim", &volume["persistentVolumeClaim"]["claimName"]),
            ),
        ];
        sources.into_iter().find(|(_, stays)| *stays).map(|(key, _)| pick(volume, &format!("name {key}")))
    }

    fn container(&self, written: &Json, is_init: bool, volumes: &[Json]) -> Json {
        let mut own = pick(written, "name restartPolicy");
        own["image"] = BUSYBOX.into();
        let ends = is_init && written["restartPolicy"] != "Always";
        own["command"] = if ends { json!(["/bin/true"]) } else { json!(["/bin/sh", "-c", program(written)]) };
        let fields = if self.keeps(Kept::HostPorts) { "hostPort " } else { "" };
        let ports = items(&written["ports"])
            .iter()
            .map(|it| pick(it, &format!("{fields}name containerPort protocol")));
        let mounts = items(&written["volumeMounts"]).iter().filter(|mount| {
            volumes.iter().any(|it| it["name"] == mount["name"])
                && !SYSTEM_FOLDERS.contains(&word(&mount["mountPath"]).trim_end_matches('/'))
        });
        let env = items(&written["env"])
            .iter()
            .filter(|it| it["name"] != "PATH" && !word(&it["name"]).starts_with("LD_"));
        add(
            &mut own,
            json!({
                "ports": ports.collect::<Json>(),
                "env": env.map(variable).collect::<Json>(),
                "envFrom": items(&written["envFrom"]).iter().map(optional).collect::<Json>(),
                "volumeMounts": mounts.map(|it| pick(it, "name mountPath subPath readOnly")).collect::<Json>(),
                "lifecycle": pause(&written["lifecycle"]["preStop"]).map(|it| json!({"preStop": it})),
                "resources": self.keeps(Kept::Resources).then(|| pick(&written["resources"], "requests limits")),
                "securityContext": self.keeps(Kept::User).then(|| pick(&written["securityContext"], USER)),
            }),
        );
        for name in PROBES.into_iter().filter(|it| written[it].is_object()) {
            let mut probe = handler(&written[name]);
            if self.keeps(Kept::Probes) {
                let times = "initialDelaySeconds periodSeconds timeoutSeconds successThreshold failureThreshold terminationGracePeriodSeconds";
                add(&mut probe, pick(&written[name], times));
            } else if name == "readinessProbe" {
                add(&mut probe, json!({"periodSeconds": 2, "timeoutSeconds": 30}));
            } else {
                continue;
            }
            own[name] = probe;
        }
        own
    }
}

/// It serves its pod's name at `/hostname` on each port, and ends on TERM.
fn program(container: &Json) -> String {
    let declared =
        items(&container["ports"]).iter().filter(|it| ["", "TCP"].contains(&word(&it["protocol"])));
    let probed = PROBES.map(|name| probed_port(&container[name]));
    let ports = declared.map(|it| &it["containerPort"]).chain(probed).filter_map(Json::as_u64).unique();
    let servers = ports.map(|port| format!("httpd -p {port} -h /etc; ")).join("");
    format!("trap exit TERM; {servers}sleep 86400 & wait")
}

fn probed_port(probe: &Json) -> &Json {
    ["httpGet", "tcpSocket", "grpc"].iter().find_map(|key| probe[key].get("port")).unwrap_or(&Json::Null)
}

/// One that the stand-in passes.
fn handler(probe: &Json) -> Json {
    match probed_port(probe) {
        Json::Null => json!({"exec": {"command": ["/bin/true"]}}),
        port if probe["httpGet"].is_object() => json!({"httpGet": {"path": "/hostname", "port": port}}),
        port => json!({"tcpSocket": {"port": port}}),
    }
}

/// A hook, if all it does is wait.
fn pause(hook: &Json) -> Option<Json> {
    let sleep_pattern = regex!(r"^(?:\S*sh -c )?(?:/\S*/)?sleep ([0-9]+)s?$");
    let line = items(&hook["exec"]["command"]).iter().map(word).join(" ");
    let by_command =
        sleep_pattern.captures(line.trim()).map(|it| json!({"exec": {"command": ["/bin/sleep", it[1]]}}));
    by_command.or_else(|| hook["sleep"].is_object().then(|| pick(hook, "sleep")))
}

fn variable(written: &Json) -> Json {
    let mut own = pick(written, "name value");
    add(&mut own, json!({"valueFrom": optional(&written["valueFrom"])}));
    own
}

/// A reference to a ConfigMap or a Secret that is not there must not keep the pod from starting.
fn optional(source: &Json) -> Json {
    let mut own = pick(source, "prefix fieldRef resourceFieldRef");
    let references = ["configMapRef", "secretRef", "configMapKeyRef", "secretKeyRef"];
    for key in references.into_iter().filter(|it| source[it].is_object()) {
        own[key] = pick(&source[key], "name key");
        own[key]["optional"] = true.into();
    }
    own
}
