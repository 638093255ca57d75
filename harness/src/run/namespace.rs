//! An attempt's namespace: its creation, and the waits for it and its pods.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde_json::{Value as Json, json};
use tokio::time::timeout;

use crate::host::home;
use crate::model::{PodSecurity, Version};
use crate::object::{holds, items, name, running, terminating, word};
use crate::observe::{Api, Feed, Resource, State, Target};

/// Its value is the id of the run.
pub const LABEL: &str = "kubelore/run";
const PATIENCE: Duration = Duration::from_secs(60);

pub fn all() -> Target {
    Target::all(Resource::core("namespaces", "Namespace", false), None)
}

pub fn pods(namespace: &str) -> Target {
    Target::all(Resource::core("pods", "Pod", true), Some(namespace))
}

pub fn events(namespace: &str) -> Target {
    Target::all(Resource::core("events", "Event", true), Some(namespace))
}

/// The path of the last `lines` of a container's log.
pub fn log(namespace: &str, pod: &str, container: &str, lines: usize) -> String {
    format!(
        "/api/v1/namespaces/{namespace}/pods/{pod}/log?container={container}&tailLines={lines}&limitBytes=4194304"
    )
}

/// A new name, by which a person can tell the case.
pub fn name_for(case: &str) -> String {
    let lower = case.to_ascii_lowercase();
    let words: Vec<&str> =
        lower.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem = format!("kubelore-{:.28}", words.join("-"));
    format!("{}-{}", stem.trim_end_matches('-'), home::random_hex(6))
}

pub async fn create(api: &Api, namespace: &str, run: &str, level: Option<PodSecurity>) -> Result<()> {
    let mut labels = json!({LABEL: run, "app.kubernetes.io/managed-by": "kubelore"});
    if let Some(level) = level {
        labels["pod-security.kubernetes.io/enforce"] = level.to_string().into();
    }
    let object =
        json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace, "labels": labels}});
    api.create("/api/v1/namespaces", &object).await.context("cannot create a namespace")?;
    Ok(())
}

/// A namespace refuses pods until it has its default ServiceAccount, and before 1.24 that account's token.
pub async fn await_usable(api: &Api, namespace: &str, version: Version) -> Result<()> {
    let account = Target::all(Resource::core("serviceaccounts", "ServiceAccount", true), Some(namespace))
        .named("default");
    let usable = |account: &Json| version.minor >= 24 || !items(&account["secrets"]).is_empty();
    let wait = async { Feed::open(api, &account).await?.until(|state| state.objects().any(usable)).await };
    let waited = timeout(PATIENCE, wait).await.ok().context("it did not come in 60s");
    waited.flatten().context("cannot wait for the namespace's default ServiceAccount")
}

pub async fn hurry_pods(api: &Api, namespace: &str) -> Result<()> {
    // Not 0, with which a pod's object would go while its processes still run.
    api.delete(&format!("/api/v1/namespaces/{namespace}/pods?gracePeriodSeconds=1")).await
}

/// Waits until no pod of a deleted namespace runs any more.
///
/// Old kubelets keep a pod that waits for a volume for two minutes. Unless `strict`, one that never started counts as gone.
pub async fn await_no_pods(api: &Api, namespace: &str, strict: bool) -> Result<()> {
    let over = |pod: &Json| match pod["status"]["phase"].as_str() {
        Some("Pending") => !strict && terminating(pod) && !running(pod),
        phase => matches!(phase, Some("Succeeded" | "Failed")),
    };
    let mut feed = Feed::open(api, &pods(namespace)).await?;
    let wait = async {
        while !feed.state().objects().all(over) {
            // A controller may have made one more before it learned of the deletion.
            if !feed.state().objects().all(terminating) {
                hurry_pods(api, namespace).await?;
            }
            feed.advance().await?;
        }
        anyhow::Ok(())
    };
    if timeout(PATIENCE, wait).await.ok().transpose()?.is_none() {
        let names: Vec<String> = feed.state().objects().map(name).collect();
        bail!("these pods of the namespace {namespace} did not go in 60s: {}", names.join(", "));
    }
    Ok(())
}

/// Waits until a deleted namespace is gone, or says what holds it.
pub async fn await_gone(api: &Api, namespace: &str) -> Result<()> {
    /// For a finalizer's own controller to let go.
    const HELD: Duration = Duration::from_secs(15);
    let gone = |state: &State| state.objects().next().is_none();
    let held =
        |state: &State| state.objects().flat_map(obstacles).any(|text| text.contains("finalizers remaining"));
    let mut feed = Feed::open(api, &all().named(namespace)).await?;
    if let Ok(seen) = timeout(PATIENCE * 2, feed.until(|state| gone(state) || held(state))).await {
        seen?;
        timeout(HELD, feed.until(gone)).await.unwrap_or(Ok(()))?;
    }
    match feed.state().objects().next() {
        Some(object) => bail!(why_held(object)),
        None => Ok(()),
    }
}

/// As `await_gone`, for one that may not have been deleted at all.
pub async fn await_gone_if_deleted(api: &Api, namespace: &str) -> Result<()> {
    let object = api.get_if_there(&format!("/api/v1/namespaces/{namespace}")).await?;
    if object.is_some_and(|it| terminating(&it)) { await_gone(api, namespace).await } else { Ok(()) }
}

/// What holds the namespaces that earlier runs deleted long ago, for a user who may list them.
pub async fn long_held(api: &Api) -> Vec<String> {
    let listing = Target { labels: Some(LABEL.to_owned()), ..all() }.list(api).await;
    let mut held = Vec::new();
    for namespace in listing.iter().flat_map(|listing| &listing.objects).filter(|it| is_overdue(it, &[])) {
        let pods = pods(&name(namespace)).list(api).await.unwrap_or_default().objects;
        held.extend(is_held(namespace, &pods).then(|| why_held(namespace)));
    }
    held
}

/// Whether it was deleted long ago, beyond the grace that its pods ask for.
fn is_overdue(namespace: &Json, pods: &[Json]) -> bool {
    let graces = pods.iter().filter_map(|pod| pod["spec"]["terminationGracePeriodSeconds"].as_u64());
    let limit = (PATIENCE * 5).saturating_add(Duration::from_secs(graces.max().unwrap_or(0)));
    let deleted = humantime::parse_rfc3339(word(&namespace["metadata"]["deletionTimestamp"]));
    deleted.is_ok_and(|time| time.elapsed().is_ok_and(|age| age > limit))
}

/// Once it has seen a pod, the controller looks again only after half of that pod's grace, however soon the pod goes.
fn is_held(namespace: &Json, pods: &[Json]) -> bool {
    let only_looks_late = pods.is_empty()
        && holds(namespace, "NamespaceContentRemaining")
        && obstacles(namespace).iter().all(|text| text.contains("pods. has"));
    is_overdue(namespace, pods) && !only_looks_late
}

fn why_held(namespace: &Json) -> String {
    format!("the namespace {} does not go away\n{}", name(namespace), obstacles(namespace).join("\n"))
}

fn obstacles(namespace: &Json) -> Vec<&str> {
    let held = items(&namespace["status"]["conditions"]).iter().filter(|entry| entry["status"] == "True");
    held.filter_map(|entry| entry["message"].as_str()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_case_gets_a_valid_name() {
        let valid = regex::Regex::new("^kubelore(-[a-z0-9]+)+$").unwrap();
        for case in ["returns-early", "Ünï_cödé", "日本語", "-", &"long-".repeat(40), &"x".repeat(200)]
        {
            let name = name_for(case);
            assert!(valid.is_match(&name) && name.len() <= 44, "{name}");
        }
        assert!(name_for("Right_Key").starts_with("kubelore-right-key-"));
        assert_ne!(name_for("a"), name_for("a"));
    }

    #[test]
    fn a_namespace_is_not_held_while_it_only_waits_out_a_long_grace() {
        let deleted =
            humantime::format_rfc3339(std::time::SystemTime::now() - Duration::from_secs(400)).to_string();
        let condition = |kind, message| json!({"type": kind, "status": "True", "message": message});
        let remaining = condition(
            "NamespaceContentRemaining",
            "Some resources are remaining: pods. has 1 resource instances",
        );
        let finalizers = condition(
            "NamespaceFinalizersRemaining",
            "Some content in the namespace has finalizers remaining",
        );
        let namespace = |conditions| json!({"metadata": {"deletionTimestamp": deleted}, "status": {"conditions": conditions}});
        let pod = |grace| [json!({"spec": {"terminationGracePeriodSeconds": grace}})];
        let (waiting, stuck) = (namespace(json!([remaining])), namespace(json!([remaining, finalizers])));
        assert_eq!([is_held(&waiting, &pod(600)), is_held(&waiting, &[])], [false; 2]);
        assert_eq!([is_held(&waiting, &pod(30)), is_held(&stuck, &[])], [true; 2]);
    }
}
