//! What tells whether a result or a recording is of a scenario as it is today.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use regex::{Regex, regex};
use serde_json::{Value as Json, json};

use crate::host::home::short_hash;
use crate::model::text::pattern;
use crate::object::items;
use crate::spec::{EXERCISE, Folder, RULES, SCENARIO, Scenario, shortened};

/// The keys that describe a scenario. A recording takes them from today's file.
const PROSE: [&str; 8] = ["title", "about", "sources", "tags", "level", "highlight", "symptoms", "keywords"];

/// A path out of the scenario's folder, as far as it is written out, and its first folder, or that in `manifests/`.
static MANIFEST: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"((?:\.\./)+(?:manifests/[\w-]*|[\w-]+))[\w./-]*"));

pub const RESULTS: &str = "results.json";
pub const RECORDING: &str = "recording.json.gz";

/// What no step reads.
const APART: [&str; 6] = [SCENARIO, RULES, EXERCISE, "exercise", RESULTS, RECORDING];

pub struct Fingerprints {
    /// Of all that a recording shows.
    pub story: String,
    /// By a case's name: of all that decides its result, and so not of what its steps say.
    pub steps: BTreeMap<String, String>,
}

impl Fingerprints {
    pub fn of(scenario: &Scenario) -> Result<Self> {
        let (folder, target) = (scenario.folder(), &scenario.target);
        ensure!(scenario.files[0].is_named(SCENARIO), "{target}: only a folder's `{SCENARIO}` has results");
        let options = serde_saphyr::options! { budget: None };
        let mut file: serde_json::Map<String, Json> =
            serde_saphyr::from_str_with_options(&folder.read(SCENARIO)?, options)?;
        ensure!(!file.contains_key("import"), "{target}: results do not follow an `import`");
        // What an anchor holds counts where it is used.
        file.retain(|key, _| !PROSE.contains(&key.as_str()) && !key.starts_with("x-"));
        let mut own = BTreeMap::new();
        add_files(".", folder, &mut own);
        let story = with_manifests(&json!(file), folder, own.clone());
        let cases = file.shift_remove("cases").unwrap_or_default();
        file.shift_remove("versions");
        let steps = items(&cases).iter().filter_map(|case| {
            let mut case = case.as_object()?.clone();
            let name = case.shift_remove("name")?.as_str()?.to_owned();
            case.retain(|key, _| !["title", "role", "tags", "versions"].contains(&key.as_str()));
            Some((name, with_manifests(&without_words(&json!([file, case])), folder, own.clone())))
        });
        Ok(Self { story, steps: steps.collect() })
    }
}

fn without_words(value: &Json) -> Json {
    match value {
        Json::Array(items) => items.iter().map(without_words).collect(),
        Json::Object(map) => {
            let kept = map.iter().filter(|(key, _)| *key != "say" && *key != "ask");
            kept.map(|(key, value)| (key, without_words(value))).collect()
        }
        other => other.clone(),
    }
}

/// A path that is no file, such as a kustomization or one with an expression in it, may lead to any of its scenario's.
fn with_manifests(steps: &Json, folder: &Folder, mut files: BTreeMap<String, String>) -> String {
    let text = steps.to_string();
    for (path, [root]) in MANIFEST.captures_iter(&text).map(|it| it.extract()) {
        add_files(if folder.bytes(path).is_ok() { path } else { root }, folder, &mut files);
    }
    short_hash(json!([text, files]).to_string())
}

fn add_files(path: &str, folder: &Folder, files: &mut BTreeMap<String, String>) {
    if let Ok(bytes) = folder.bytes(path)
        && files.insert(path.to_owned(), short_hash(&bytes)).is_none()
        && path.contains("/kustomization.")
    {
        for base in regex!(r"\.\./[\w./-]+").find_iter(&String::from_utf8_lossy(&bytes)) {
            add_files(&shortened(&Path::new(path).with_file_name(base.as_str())), folder, files);
        }
    }
    for name in folder.list(path).iter().filter(|name| !APART.contains(&name.as_str())) {
        add_files(&format!("{path}/{name}"), folder, files);
    }
}
