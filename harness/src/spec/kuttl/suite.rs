//! KUTTL's TestSuite, as a scenario.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use regex::Regex;
use serde_json::json;
use walkdir::WalkDir;

use super::commands::{self, Owner};
use super::settings::TestSuite;
use super::steps::{data, manifests, merge};
use super::{Source, add_tests};
use crate::expr::Template;
use crate::expr::like::{Likeness, Lists};
use crate::spec::place::File;
use crate::spec::read::{Read, Reader, Written};
use crate::spec::scalars::{Format, Span};
use crate::spec::verb::Steps;
use crate::spec::verb::matching::Match;
use crate::spec::written;
use crate::spec::yaml::{Kind, Node};
use crate::spec::{Action, Data, Folder, Located, Place, Step, file, limits};

/// KUTTL's limit for the claims of one number.
const TIMEOUT: Duration = Duration::from_secs(30);
const DEFINITION: &str = "CustomResourceDefinition";

const REPORTS: &str = "give --junit or --json";
const OWN_CLUSTER: &str = "kubelore starts a whole cluster of its own, unless you give --context";
/// The settings that change nothing of what the tests claim, each with what stands in for it.
const WITHOUT_EFFECT: [(&str, &str); 15] = [
    ("parallel", "give --jobs"),
    ("skipDelete", "give --keep"),
    ("skipClusterDelete", "give --keep"),
    ("artifactsDir", "give --artifacts"),
    ("reportFormat", REPORTS),
    ("reportName", REPORTS),
    ("reportGranularity", REPORTS),
    ("suppress", "only a failure shows events"),
    ("startControlPlane", OWN_CLUSTER),
    ("controlPlaneArgs", OWN_CLUSTER),
    ("attachControlPlaneOutput", OWN_CLUSTER),
    ("kindContext", OWN_CLUSTER),
    ("kindNodeCache", OWN_CLUSTER),
    ("kindConfig", "KUTTL reads it only with `startKIND`"),
    ("kindContainers", "KUTTL reads it only with `startKIND`"),
];

pub fn is_suite(root: &Node) -> bool {
    root.field("kind") == "TestSuite"
        && ["kuttl.dev/", "kudo.dev/"].iter().any(|it| root.field("apiVersion").starts_with(it))
}

pub fn suite(root: &Node, reader: &mut Reader) -> Option<written::Scenario> {
    let suite = Read::read(root, reader)?;
    tell_of_the_rest(&suite, reader);
    let TestSuite { tests, definitions, manifests, commands, timeout, ignored, keys, .. } = suite;
    let (tests, timeout) = (tests?, timeout.and_then(|it| it.0));
    let Folder::Disk(own) = root.place.folder() else { return None };
    let Some(first) = tests.first() else {
        reader.problems.add(&keys["testDirs"].key, "`testDirs` is empty");
        return None;
    };
    // KUTTL's paths start where it is run, which is the file's folder or one above it.
    let height = own.ancestors().position(|it| it.join(&first.value).is_dir()).unwrap_or(0);
    let start: PathBuf = std::iter::repeat_n("..", height).collect();
    let from_start = |it: Located<String>| it.place.holding(start.join(&it.value).display().to_string());

    let mut before_all: Steps = Vec::new();
    for folder in definitions.into_iter().filter(|it| !it.value.is_empty()).map(from_start) {
        before_all.extend(define(&folder, own, reader));
    }
    for folder in manifests.into_iter().flatten().map(from_start) {
        let objects = objects(&folder, own, |_| true, reader).into_iter().map(in_default).collect();
        before_all.extend(merge(objects, folder.value, reader));
    }
    let moved = Arc::new(File { folder: Folder::Disk(own.join(&start)), ..File::clone(&root.place.file) });
    for step in commands.into_iter().flatten().flat_map(|it| commands::steps(it, Owner::Suite, reader)) {
        let (within, place) = (step.within.or(timeout), Place { file: Arc::clone(&moved), ..step.place });
        before_all.push(Arc::new(Step { within: within.or(Some(limits::DURATION)), place, ..step }));
    }

    let name = root.entry("metadata").map(|(_, it)| it.field("name")).filter(|it| !it.is_empty());
    let mut scenario = written::Scenario {
        format: Some(Format(2)),
        title: Some(name.unwrap_or("A KUTTL suite").to_owned()),
        within: Some(Span(timeout.unwrap_or(TIMEOUT))),
        timeout: Some(Span(limits::DURATION)),
        ..written::Scenario::default()
    };
    if !before_all.is_empty() {
        scenario.keys.insert("before-all", keys["kind"].clone());
        scenario.before_all = Some(before_all);
    }
    let ignored: Vec<Regex> = ignored.into_iter().flatten().filter_map(|it| pattern(&it, reader)).collect();
    add_tests(&mut scenario, tests.into_iter().map(from_start).collect(), &ignored, reader);
    Some(scenario)
}

/// Refuses the settings without which the tests would mean something else, and names the others.
fn tell_of_the_rest(suite: &TestSuite, reader: &mut Reader) {
    let is_set = |value: &Node| match &value.kind {
        Kind::Scalar { text, .. } => !value.is_null() && !["", "0", "false"].contains(&text.as_str()),
        Kind::List(items) => !items.is_empty(),
        _ => true,
    };
    for (key, Written { key: place, .. }) in suite.keys.iter().filter(|(_, it)| is_set(&it.value)) {
        let refusal = match (*key, suite.starts_kind == Some(true)) {
            ("namespace", _) => Some("each test gets a new namespace: take this key out"),
            ("kindConfig", true) => Some("write a scenario with `kuttl` and `cluster`, or take this key out"),
            ("kindContainers", true) => {
                Some("write a scenario with `kuttl`, and `image` in its `before-all`")
            }
            _ => None,
        };
        if refusal.is_some() {
            reader.problems.help(place, format!("kubelore does not have KUTTL's `{key}`"), refusal);
        } else if let Some((_, instead)) = WITHOUT_EFFECT.iter().find(|(own, _)| own == key) {
            reader.notices.push(format!("{}: `{key}` has no effect: {instead}", place.source()));
        }
    }
}

/// Installs the CRDs in a folder, and waits until they are served.
fn define(folder: &Located<String>, own: &Path, reader: &mut Reader) -> Steps {
    let definitions = objects(folder, own, |it| it.field("kind") == DEFINITION, reader);
    let established = |Located { value, place }: &Located<Data>| {
        let Data::Text(name) = value.get("metadata")?.get("name")? else { return None };
        let status = json!({"conditions": [{"type": "Established", "status": "True"}]});
        let example =
            json!({"kind": DEFINITION, "metadata": {"name": name.value.literal()}, "status": status});
        Some(data(&example, place))
    };
    let examples: Vec<Located<Data>> = definitions.iter().filter_map(established).collect();
    let Some(install) = merge(definitions, folder.value.clone(), reader) else {
        reader.notices.push(format!("{}: {} has no {DEFINITION}", folder.place.source(), folder.value));
        return Vec::new();
    };
    let claim =
        Match { examples, count: None, is_counted: false, likeness: Likeness::Meaning(Lists::Subset) };
    let text = format!("the CRDs of {} are established", folder.value);
    vec![install, Arc::new(Step::bare(Action::Match(Box::new(claim)), folder.place.clone(), text))]
}

/// Those of the wanted documents in a folder and below it, in the order of their paths.
fn objects(
    folder: &Located<String>,
    own: &Path,
    is_wanted: fn(&Node) -> bool,
    reader: &mut Reader,
) -> Vec<Located<Data>> {
    let (root, mut objects): (PathBuf, Vec<Located<Data>>) = (own.join(&folder.value), Vec::new());
    if !root.exists() {
        file::missing(&folder.value, &folder.place, &mut reader.problems);
        return objects;
    }
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let path = match entry {
            Ok(entry) => entry.into_path(),
            Err(error) => {
                reader.problems.add(&folder.place, format!("cannot read {}: {error}", folder.value));
                continue;
            }
        };
        if path.is_dir() || !path.extension().is_some_and(|it| it == "yaml" || it == "yml" || it == "json") {
            continue;
        }
        let name = path.strip_prefix(own).unwrap_or(&path).display().to_string();
        let inside = Folder::Disk(path.parent().unwrap_or(own).to_owned());
        let Some(source) = Source::read(&name, &folder.place, &inside, reader) else { continue };
        for document in source.documents.iter().filter(|it| is_wanted(it)) {
            objects.extend(manifests(document, reader));
        }
    }
    objects
}

/// The server drops the namespace of a kind that has none.
fn in_default(mut object: Located<Data>) -> Located<Data> {
    let text = |text: &str| object.place.holding(Template::plain(text));
    let entry = (text("namespace"), Data::Text(text("default")));
    if let Data::Map(fields) = &mut object.value
        && let Some((_, Data::Map(metadata))) =
            fields.iter_mut().find(|(key, _)| key.value.source() == "metadata")
        && !metadata.iter().any(|(key, _)| key.value.source() == "namespace")
    {
        metadata.push(entry);
    }
    object
}

/// Of a file's name, with `*`, `?` and `[a-z]`.
fn pattern(written: &Located<String>, reader: &mut Reader) -> Option<Regex> {
    let parts = written.value.chars().map(|char| match char {
        '*' => ".*".to_owned(),
        '?' => ".".to_owned(),
        '[' | ']' | '-' | '^' | '\\' => char.to_string(),
        _ => regex::escape(&char.to_string()),
    });
    let compiled = Regex::new(&format!("^{}$", parts.collect::<String>()));
    compiled.map_err(|_| reader.problems.add(&written.place, "this is no pattern of a file's name")).ok()
}
