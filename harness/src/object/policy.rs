//! How Kubernetes, and the tools that deploy to it, decide about an object.

use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::{as_text, entries, items, listed, pod, word};

const CAPABILITIES: &str = "AUDIT_WRITE CHOWN DAC_OVERRIDE FOWNER FSETID KILL MKNOD NET_BIND_SERVICE SETFCAP SETGID \
    SETPCAP SETUID SYS_CHROOT";
const RESTRICTED_VOLUMES: &str =
    "configMap csi downwardAPI emptyDir ephemeral image persistentVolumeClaim projected secret";

fn has(list: &Json, wanted: &str) -> bool {
    items(list).iter().any(|it| it == wanted)
}

/// What a level of the Pod Security Standards of 1.`minor` has against one container of the pod with this `spec`.
pub fn pod_security(spec: &Json, container: &Json, level: &str, minor: i64) -> Json {
    let own = pod::security_context(&spec["securityContext"], &container["securityContext"]);
    let is_restricted = level == "restricted";
    let is_strict = is_restricted && spec["os"]["name"] != "windows";
    // In a user namespace of its own, newer versions let a pod be root.
    let is_mapped = spec["hostUsers"] == false;
    let seccomp = word(&own["seccompProfile"]["type"]);
    let drops_all = is_strict && minor >= 22;
    let allowed = if drops_all { "NET_BIND_SERVICE" } else { CAPABILITIES }.split(' ').collect_vec();
    if !is_restricted && level != "baseline" {
        return json!({"ofPod": [], "forbidden": [], "missing": [], "capabilities": allowed});
    }
    let broken = |controls: &[(bool, &str)]| -> Vec<String> {
        controls.iter().filter(|(is_broken, _)| *is_broken).map(|(_, words)| (*words).to_owned()).collect()
    };

    let host = ["hostNetwork", "hostPID", "hostIPC"].into_iter().filter(|key| spec[key] == true);
    let volumes = items(&spec["volumes"]).iter().filter_map(Json::as_object).flat_map(|it| it.keys());
    let volumes = volumes
        .filter(|it| *it != "name")
        .unique()
        .filter(|it| *it == "hostPath" || (is_restricted && !listed(RESTRICTED_VOLUMES, it)));
    let of_pod = host.map(|key| format!("`{key}`")).chain(volumes.map(|it| format!("the `{it}` volume")));
    let mut forbidden = broken(&[
        (own["privileged"] == true, "`privileged`"),
        (
            items(&container["ports"]).iter().any(|it| it.get("hostPort").is_some_and(|it| it != 0)),
            "`hostPort`",
        ),
        (own.get("procMount").is_some_and(|it| it != "Default") && !is_mapped, "`procMount`"),
        (own["windowsOptions"]["hostProcess"] == true, "`hostProcess`"),
        (seccomp == "Unconfined", "the seccomp profile `Unconfined`"),
        (own["appArmorProfile"]["type"] == "Unconfined", "the AppArmor profile `Unconfined`"),
        (is_restricted && minor >= 23 && !is_mapped && own["runAsUser"] == 0, "`runAsUser: 0`"),
    ]);
    let added = items(&own["capabilities"]["add"]).iter().map(word).filter(|it| !allowed.contains(it));
    forbidden.extend(added.map(|it| format!("the capability `{it}`")));
    let missing = broken(&[
        (is_strict && own["allowPrivilegeEscalation"] != false, "`allowPrivilegeEscalation: false`"),
        (drops_all && !has(&own["capabilities"]["drop"], "ALL"), "`capabilities: {drop: [ALL]}`"),
        (is_restricted && !is_mapped && own["runAsNonRoot"] != true, "`runAsNonRoot: true`"),
        (is_strict && minor >= 19 && seccomp.is_empty(), "`seccompProfile: {type: RuntimeDefault}`"),
    ]);
    json!({"ofPod": of_pod.collect_vec(), "forbidden": forbidden, "missing": missing, "capabilities": allowed})
}

/// Whether a quota counts a pod, each by its `spec`. One with scopes counts only the pods that are in all of them.
///
/// `BestEffort`, which cannot limit CPU or memory, and `CrossNamespacePodAffinity` count as not met.
pub fn quota_covers(quota: &Json, pod: &Json) -> bool {
    let containers = || items(&pod["containers"]).iter().chain(items(&pod["initContainers"]));
    let asks = |it: &Json| ["cpu", "memory"].iter().any(|key| !it["resources"]["requests"][key].is_null());
    let is_in = |scope: &Json| match word(scope) {
        "Terminating" => !pod["activeDeadlineSeconds"].is_null(),
        "NotTerminating" => pod["activeDeadlineSeconds"].is_null(),
        "NotBestEffort" => containers().any(asks),
        _ => false,
    };
    let is_met = |it: &Json| {
        let by_class = it["scopeName"] == "PriorityClass" && it["operator"] == "In";
        is_in(&it["scopeName"]) || (by_class && has(&it["values"], word(&pod["priorityClassName"])))
    };
    items(&quota["scopes"]).iter().all(is_in)
        && items(&quota["scopeSelector"]["matchExpressions"]).iter().all(is_met)
}

/// Whether a rule of a role or of a webhook is about a request. `resource` may have a subresource, as `pods/exec`.
pub fn rule_covers(rule: &Json, verb: &str, group: &str, resource: &str) -> bool {
    let fits = |list: &str, wanted: &str| has(&rule[list], wanted) || has(&rule[list], "*");
    let named = |pattern: &str| has(&rule["resources"], pattern);
    let is_of_webhook = !rule["operations"].is_null();
    let by_wildcard = match resource.split_once('/') {
        Some((main, sub)) if is_of_webhook => named(&format!("*/{sub}")) || named(&format!("{main}/*")),
        Some((_, sub)) => named(&format!("*/{sub}")) || named("*"),
        None => named("*"),
    };
    (named(resource) || by_wildcard || (is_of_webhook && named("*/*")))
        && fits("apiGroups", group)
        && (fits("verbs", verb) || fits("operations", &verb.to_uppercase()))
}

/// Helm, Argo CD or Flux is told to delete the object with these annotations, and to create it again.
pub fn is_recreated(annotations: &Json) -> bool {
    ["helm.sh/hook", "argocd.argoproj.io/hook"].iter().any(|key| !annotations[key].is_null())
        || word(&annotations["argocd.argoproj.io/sync-options"]).contains("Force=true")
        || matches!(word(&annotations["kustomize.toolkit.fluxcd.io/force"]), "enabled" | "Enabled")
}

/// Reloader or Wave is asked to restart the pods when their settings change.
pub fn is_reloaded(annotations: &Json) -> bool {
    entries(annotations).any(|(key, value)| {
        (key.contains("reloader.stakater.com/") || key.starts_with("wave.pusher.com/"))
            && as_text(value) != "false"
    })
}
