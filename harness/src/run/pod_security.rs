//! Whether a namespace admits the pods of a case. A cluster's default level shows in no label, so it is tried.

use serde_json::json;

use crate::model::PodSecurity;
use crate::observe::Api;

/// Why it does not admit pods of this level. Any other refusal is for the case itself to meet.
pub async fn lack(api: &Api, namespace: &str, level: PodSecurity) -> Option<String> {
    let ports = match level {
        PodSecurity::Restricted => return None,
        PodSecurity::Baseline => json!([]),
        PodSecurity::Privileged => json!([{"containerPort": 80, "hostPort": 80}]),
    };
    let pod = json!({"metadata": {"name": "probe"}, "spec": {"containers": [{"name": "probe", "image": "busybox:1.37", "ports": ports}]}});
    let tried = api.create(&format!("/api/v1/namespaces/{namespace}/pods?dryRun=All"), &pod).await;
    let refusal = tried.err()?.to_string();
    let (enforced, _) = refusal.split_once("violates PodSecurity \"")?.1.split_once([':', '"'])?;
    Some(format!(
        "its pods need the Pod Security level {level}, and its namespace enforces {enforced}: give --pod-security {level}"
    ))
}
