//! What a failure shows beside its step: the pods that did not start, and what runs in the background.

use std::time::Duration;

use anyhow::Result;
use itertools::Itertools;
use serde_json::Value as Json;

use crate::model::shorten;
use crate::object::{name, ready, terminating, word};
use crate::observe::{statuses, summarise, version_of};
use crate::run::fixture::Fixture;
use crate::run::namespace;

const PATIENCE: Duration = Duration::from_secs(10);
const PODS: usize = 3;
const EVENTS: usize = 5;

pub async fn gather(fixture: &Fixture<'_>) -> Vec<String> {
    let mut evidence = Vec::new();
    // Taken first, so that no line is newer than what is known.
    let logs = fixture.logs();
    let of_pods = async {
        fixture.learn_secrets().await;
        for namespace in fixture.namespaces() {
            // A user may lack the permission, and the failure stands without it.
            evidence.extend(unstarted(fixture, namespace).await.unwrap_or_default());
        }
    };
    tokio::time::timeout(PATIENCE, of_pods).await.ok();
    for log in logs {
        let printed = [&log.stdout, &log.stderr].map(|text| last_lines(fixture, text)).concat();
        let line = shorten::start(fixture.journal.secrets.hide(&log.line).replace('\n', " "), 100);
        evidence.extend((!printed.is_empty()).then(|| format!("in the background: {line}{printed}")));
    }
    evidence
}

/// Each on a new, indented line.
fn last_lines(fixture: &Fixture, text: &str) -> String {
    fixture.journal.secrets.learn_manifest(text);
    shorten::output(fixture.journal.secrets.hide(text.trim_end()), 0)
        .lines()
        .map(|line| format!("\n  {line}"))
        .collect()
}

async fn unstarted(fixture: &Fixture<'_>, namespace: &str) -> Result<Vec<String>> {
    let (api, secrets) = (&fixture.runner.api, &fixture.journal.secrets);
    let pods = namespace::pods(namespace).list(api).await?.objects;
    let mut events = namespace::events(namespace).list(api).await?.objects;
    events.sort_by_key(version_of);
    let told = |about: &Json| -> String {
        let own = events.iter().filter(|event| event["involvedObject"]["uid"] == *about);
        let lines = own.map(|event| {
            format!("\n  {} {}: {}", word(&event["type"]), word(&event["reason"]), word(&event["message"]))
        });
        lines.unique().tail(EVENTS).map(|line| shorten::start(secrets.hide(&line), 300)).collect()
    };
    let elsewhere = if namespace == fixture.namespace { String::new() } else { format!(" in {namespace}") };
    let mut evidence = Vec::new();
    let stuck =
        pods.iter().filter(|pod| !ready(pod) && !terminating(pod) && pod["status"]["phase"] != "Succeeded");
    // The pods of one workload fail alike.
    let family =
        |pod: &&Json| pod["metadata"]["generateName"].as_str().map_or_else(|| name(pod), str::to_owned);
    for pod in stuck.unique_by(family).take(PODS).collect::<Vec<_>>() {
        let (name, state, events) = (name(pod), summarise(pod, false).state, told(&pod["metadata"]["uid"]));
        evidence.push(format!("pod/{name}{elsewhere} is not ready ({state}){events}"));
        for status in statuses(pod).filter(|status| status["ready"] != true).collect::<Vec<_>>() {
            let container = word(&status["name"]);
            let log = api.text(&namespace::log(namespace, &name, container, 10)).await.unwrap_or_default();
            if !log.trim().is_empty() {
                evidence
                    .push(format!("the log of its container {container} ends:{}", last_lines(fixture, &log)));
            }
        }
    }
    let refused =
        events.iter().filter(|event| event["reason"] == "FailedCreate").map(|event| &event["involvedObject"]);
    evidence.extend(refused.unique_by(|owner| word(&owner["uid"])).take(PODS).map(|owner| {
        let (kind, name) = (word(&owner["kind"]).to_lowercase(), word(&owner["name"]));
        format!("{kind}/{name}{elsewhere} could not create a pod{}", told(&owner["uid"]))
    }));
    Ok(evidence)
}
