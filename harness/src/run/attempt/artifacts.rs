//! What `--artifacts` keeps of a case that did not pass.

use std::path::Path;

use anyhow::{Context, Result};
use itertools::Itertools;
use serde_json::Value as Json;

use crate::host::home;
use crate::object::{items, name, word};
use crate::observe::Target;
use crate::run::fixture::{Fixture, trim_metadata};
use crate::run::{namespace, restore};

const LOG_LINES: usize = 5000;

/// A log that cannot be had says why, in its own place.
pub async fn save(fixture: &Fixture<'_>, dir: &Path) -> Result<()> {
    let (runner, secrets) = (fixture.runner, &fixture.journal.secrets);
    for folder in ["pods", "nodes"] {
        std::fs::create_dir_all(dir.join(folder))
            .with_context(|| format!("cannot create {}", dir.display()))?;
    }
    // First, since they explain an API server that no longer answers.
    let node_logs = match &runner.cluster.nodes {
        Some(nodes) => {
            // Not among the artifacts, where an interruption would leave them as they are.
            let raw = tempfile::tempdir_in(runner.cluster.state_dir())?;
            let saved = nodes.save_logs(raw.path()).await;
            for log in home::children(raw.path()) {
                let path = dir.join("nodes").join(home::file_name(&log));
                secrets.write(&path, &String::from_utf8_lossy(&std::fs::read(&log)?))?;
            }
            saved
        }
        None => Ok(()),
    };
    for (number, log) in (1..).zip(fixture.logs()) {
        let text = format!("$ {}\n{}{}", log.line, log.stdout, log.stderr);
        secrets.write(&dir.join(format!("background/{number}.log")), &text)?;
    }
    for namespace in fixture.namespaces() {
        let dir = if namespace == fixture.namespace { dir.to_owned() } else { dir.join(namespace) };
        let files = contents(fixture, namespace).await?;
        fixture.learn_secrets().await;
        for (path, text) in files {
            secrets.write(&dir.join(path), &text)?;
        }
    }
    node_logs
}

/// The path and the text of each file that tells of a namespace.
async fn contents(fixture: &Fixture<'_>, namespace: &str) -> Result<Vec<(String, String)>> {
    let api = &fixture.runner.api;
    let events = namespace::events(namespace).list(api).await?.objects;
    let mut files = vec![("events.txt".into(), events.iter().map(event_line).sorted().join(""))];
    for pod in namespace::pods(namespace).list(api).await?.objects {
        let name = name(&pod);
        files.push((format!("pods/{name}.json"), serde_json::to_string_pretty(&pod)?));
        for container in
            ["initContainers", "containers"].into_iter().flat_map(|list| items(&pod["spec"][list]))
        {
            let container = word(&container["name"]);
            let log = api.text(&namespace::log(namespace, &name, container, LOG_LINES)).await;
            let log = log.unwrap_or_else(|error| format!("no log: {error:#}\n"));
            files.push((format!("pods/{name}.{container}.log"), log));
        }
    }
    let types = restore::editable(&fixture.runner.access().types().await?, true);
    for resource in
        types.into_iter().filter(|it| it.is_custom() || !["Pod", "Event"].contains(&it.kind.as_str()))
    {
        let path =
            format!("objects/{}.{}", resource.plural, resource.group()).trim_end_matches('.').to_owned();
        // A user may be allowed only some types.
        for mut object in Target::all(resource, Some(namespace)).list(api).await.unwrap_or_default().objects {
            trim_metadata(&mut object);
            fixture.journal.secrets.learn_object(&object);
            fixture.journal.secrets.scrub_json(&mut object);
            files.push((format!("{path}/{}.json", name(&object)), serde_json::to_string_pretty(&object)?));
        }
    }
    Ok(files)
}

fn event_line(event: &Json) -> String {
    let time = event["lastTimestamp"].as_str().unwrap_or(word(&event["metadata"]["creationTimestamp"]));
    let [kind, name] = ["kind", "name"].map(|key| word(&event["involvedObject"][key]));
    let [level, reason, message] = ["type", "reason", "message"].map(|key| word(&event[key]));
    format!("{time}  {level}  {reason}  {kind}/{name}  {message}\n")
}
