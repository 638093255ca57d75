//! A HelmRelease.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::job::{Asking, Job, Work};
use super::objects::{Placed, namespace};
use super::sync;
use crate::check::defaults::without_nulls;
use crate::check::input::fetch::Remote;
use crate::check::input::files::yaml;
use crate::check::input::helm::{Layer, Render, set};
use crate::check::path;
use crate::host::home::short_hash;
use crate::model::Gap;
use crate::object::{self, as_text, items, word};

const LONGEST_NAME: usize = 53;

/// Err says why it is not judged.
pub fn plan(asking: Asking, job: &mut Job) -> Result<(), String> {
    let holder = asking.holder.manifest;
    let spec = &holder.json["spec"];
    let mut layers: Vec<Layer> =
        items(&spec["valuesFrom"]).iter().filter_map(|it| values_from(asking, it, job)).collect();
    let own = Some((Box::new(holder.clone()), path::keys(&["spec", "values"])));
    layers.push(Layer::Inline { values: spec.get("values").cloned().unwrap_or(json!({})), holder: own });
    let changes = items(&spec["postRenderers"]).iter().filter_map(|it| it.get("kustomize"));
    let changes =
        changes.map(|it| without_nulls(&json!({"patches": sync::patches(it), "images": it["images"]})));
    let plain = asking.reading.render(PathBuf::new());
    let render = Render {
        layers,
        release: Some(release_name(&holder.json)),
        namespace: spec["targetNamespace"]
            .as_str()
            .or(namespace(holder))
            .map_or(plain.namespace.clone(), Into::into),
        skips_crds: spec["install"]["crds"] == "Skip" || spec["install"]["skipCRDs"] == true,
        holder: Some(holder.clone()),
        post_renderers: changes.collect(),
        ..plain
    };
    let work = match spec.get("chartRef") {
        None => chart(asking, &spec["chart"]["spec"], render, job),
        Some(reference) => referred(asking, reference, render, job),
    };
    // What its values lack does not matter without its chart.
    job.works.push(work.inspect_err(|_| job.not_judged.clear())?);
    Ok(())
}

fn release_name(release: &Json) -> String {
    let prefix = release["spec"]["targetNamespace"].as_str().map(|it| format!("{it}-")).unwrap_or_default();
    let name = release["spec"]["releaseName"].as_str().map_or(prefix + &object::name(release), str::to_owned);
    if name.len() <= LONGEST_NAME { name } else { format!("{name:.40}-{}", short_hash(&name)) }
}

fn missing(reference: &Json, job: &mut Job) -> String {
    job.waits = true;
    format!("its {} {} is not here", word(&reference["kind"]), word(&reference["name"]))
}

fn referred(asking: Asking, reference: &Json, render: Render, job: &mut Job) -> Result<Work, String> {
    let source = asking.objects.find(reference, asking.holder).ok_or_else(|| missing(reference, job))?;
    let spec = &source.json["spec"];
    match (word(&reference["kind"]), word(&spec["url"]).rsplit_once('/')) {
        ("HelmChart", _) => chart(
            Asking { holder: Placed { manifest: source, ..asking.holder }, ..asking },
            spec,
            render,
            job,
        ),
        ("OCIRepository", Some((repository, name))) => {
            let version =
                ["digest", "semver", "tag"].iter().find_map(|key| spec["ref"].get(key)).map(as_text);
            let version = version.filter(|it| it != "latest").unwrap_or_default();
            asking.fetched(
                Remote { repository: repository.into(), name: name.into(), version },
                Vec::new(),
                render,
            )
        }
        (kind, _) => Err(format!("its source is the {kind} {}", word(&reference["name"]))),
    }
}

/// `spec` is a HelmChart's.
fn chart(asking: Asking, spec: &Json, mut render: Render, job: &mut Job) -> Result<Work, String> {
    let (name, reference) = (word(&spec["chart"]).trim_start_matches('/'), &spec["sourceRef"]);
    let files = items(&spec["valuesFiles"]).iter().chain(spec.get("valuesFile")).map(as_text);
    if reference["kind"] == "HelmRepository" {
        let source = asking.objects.find(reference, asking.holder).ok_or_else(|| missing(reference, job))?;
        let version = spec.get("version").map(as_text).unwrap_or_default();
        let remote = Remote { repository: as_text(&source.json["spec"]["url"]), name: name.into(), version };
        return asking.fetched(remote, files.collect(), render);
    }
    if name.is_empty() {
        return Err("it names no chart".into());
    }
    let root = sync::root(asking, reference, name, job)?;
    let files = files.map(|it| root.join(it.trim_start_matches('/')));
    let files = files.filter(|it| it.exists() || spec["ignoreMissingValuesFiles"] != true);
    render.layers.splice(..0, files.map(Layer::File));
    Ok(Work::Chart(Render { chart: root.join(name), ..render }))
}

/// The chart is rendered without what is not here, which the job then names.
fn values_from(asking: Asking, reference: &Json, job: &mut Job) -> Option<Layer> {
    let key = reference["valuesKey"].as_str().unwrap_or("values.yaml");
    let source = asking.objects.find(reference, asking.holder);
    let text = source.and_then(|it| it.data().remove(key)).flatten();
    let target = reference["targetPath"].as_str();
    let values = text.as_deref().and_then(|text| match target {
        Some(target) => Some(at_path(target, text, reference["literal"] == true)),
        None => yaml(text).filter(|it| it.is_object() || it.is_null()),
    });
    let Some((source, values)) = source.zip(values) else {
        job.waits |= source.is_none();
        let (kind, name) = (word(&reference["kind"]), word(&reference["name"]));
        let why = format!("the key {key} of its {kind} {name} is not here, is encrypted, or holds no values");
        let passed_over = asking.passed_over(Gap::Value, why);
        job.not_judged.push(crate::model::NotJudged {
            what: format!("some values of {}", asking.holder.manifest.what()),
            ..passed_over
        });
        // The chart may require it. Most are passwords, of which no rule asks anything.
        return target.map(|it| Layer::Inline { values: at_path(it, "unknown", true), holder: None });
    };
    if source.unmasked.is_some() {
        job.hidden.learn_all(&values);
    }
    let field = if source.json["stringData"].get(key).is_some() { "stringData" } else { "data" };
    Some(Layer::Inline { values, holder: Some((Box::new(source.clone()), path::keys(&[field, key]))) })
}

/// As `--set` would make them, which would show a Secret's value to every process.
fn at_path(target: &str, text: &str, is_literal: bool) -> Json {
    let unquoted = text.trim_matches(['"', '\'']);
    let value = if is_literal { text.into() } else { set::value(unquoted, unquoted == text) };
    let mut values = json!({});
    path::set(&mut values, &set::path(target), value);
    values
}
