//! The values that helm is given, and which of them are secret.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use regex::regex;
use serde_json::Value as Json;
use walkdir::WalkDir;

use super::commands::{expansions, is_reference};
use super::manifests::may_have_secrets;
use super::passwords::settings;
use super::{Origin, Secrets};
use crate::host::process::Output;
use crate::run::input;
use crate::spec::{Arguments, credentials_in, is_credential, is_workload_setting, looks_generated};

/// A shorter value may be part of a secret one by chance.
const SHORTEST_PART: usize = 6;
/// Under a key such as `secretKey`, these name a key or a policy.
const COMMON_WORDS: [&str; 7] = ["password", "secret", "token", "Always", "Never", "IfNotPresent", "Opaque"];

#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// Reports quote it: a command's line, or a script's text.
    Step,
    File,
    /// The chart's own `values.yaml`.
    Chart,
}

struct Setting {
    /// The whole path.
    key: String,
    value: String,
    source: Source,
}

/// What one command gives helm.
#[derive(Default)]
pub struct ChartValues {
    all: Vec<Setting>,
    is_helm: bool,
    /// The paths that the chart's Secrets read, as `.a.b.`. None if it is no folder, so that nobody can tell.
    in_secrets: Option<BTreeSet<String>>,
}

impl ChartValues {
    pub fn of(arguments: &Arguments, env: &[(&str, String)], stdin: Option<&str>, folder: &Path) -> Self {
        let mut values = Self::for_charts(arguments.charts(), folder);
        for (key, value) in arguments.chart_settings() {
            // As it is written, as helm reads it, and as a shell fills it in.
            let filled = is_reference(value).then(|| expansions(value, env)).into_iter().flatten();
            for value in [value.to_owned(), value.replace('\\', "")].into_iter().chain(filled) {
                values.add(key, &value.into(), Source::Step);
            }
        }
        arguments.chart_json().iter().for_each(|(key, value)| values.add(key, value, Source::Step));
        let named = arguments.values(&["--set-file"]).flat_map(|list| list.split(','));
        for (key, path) in named.filter_map(|pair| pair.split_once('=')) {
            values.add(key, &input::text(path, folder).into(), Source::File);
        }
        for path in arguments.chart_files() {
            match path {
                "-" => values.add_file(stdin.unwrap_or_default(), Source::Step),
                _ => values.add_file(&input::text(path, folder).unwrap_or_default(), Source::File),
            }
        }
        let defaults = arguments.charts().iter().map(|chart| format!("{chart}/values.yaml"));
        defaults.filter_map(|it| input::text(&it, folder)).for_each(|it| values.add_file(&it, Source::Chart));
        values
    }

    /// Of a script that gives helm a file, which may be one that the script writes or pipes.
    pub fn of_script(text: &str, commands: &[Arguments], folder: &Path) -> Self {
        let takers = commands.iter().filter(|it| !it.chart_files().is_empty());
        let mut values =
            Self::for_charts(&takers.flat_map(|it| it.charts().to_vec()).collect::<Vec<_>>(), folder);
        if values.is_helm {
            let printing = commands.iter().filter(|it| matches!(it.verb(), Some("echo" | "printf")));
            let printed = printing.flat_map(|it| &it.0[1..]).map(|it| it.replace("\\n", "\n"));
            let texts = Arguments::documents_of(text).into_iter().chain(printed);
            // Not a manifest that the script also applies.
            texts.filter(|it| !it.contains("apiVersion:")).for_each(|it| values.add_file(&it, Source::Step));
        }
        values
    }

    fn for_charts(words: &[String], folder: &Path) -> Self {
        let charts = words.iter().map(|it| folder.join(it)).filter(|it| it.join("Chart.yaml").is_file());
        let in_secrets = charts.map(|it| read_by_secrets(&it)).reduce(|all, more| &all | &more);
        Self { all: Vec::new(), is_helm: !words.is_empty(), in_secrets }
    }

    fn add_file(&mut self, text: &str, source: Source) {
        match serde_saphyr::from_str::<Json>(text.trim_start_matches('\u{feff}')) {
            Ok(document) if document.is_object() => self.add("", &document, source),
            Ok(_) => {}
            // helm takes a key that is there twice, and quotes a line that it cannot take.
            Err(_) => settings(text, ':').for_each(|(key, it)| self.add(key, &it.into(), source)),
        }
    }

    fn add(&mut self, key: &str, value: &Json, source: Source) {
        match value {
            Json::String(_) | Json::Number(_) => {
                let value = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                if !is_reference(&value) {
                    self.all.push(Setting { key: key.to_owned(), value, source });
                }
            }
            Json::Array(items) => items.iter().for_each(|item| self.add(key, item, source)),
            Json::Object(map) => {
                // As in a list of a container's variables.
                value["name"].as_str().into_iter().for_each(|name| self.add(name, &value["value"], source));
                map.iter().for_each(|(inner, item)| self.add(&format!("{key}.{inner}"), item, source))
            }
            Json::Null | Json::Bool(_) => {}
        }
    }

    /// Those that could be secret, for all that their keys say.
    fn doubtful(&self) -> impl Iterator<Item = &Setting> {
        self.all.iter().filter(|Setting { key, value, .. }| {
            self.is_helm && !is_workload_setting(key, value) && !COMMON_WORDS.contains(&value.as_str())
        })
    }

    fn may_go_in_a_secret(&self, Setting { key, source, .. }: &Setting) -> bool {
        let Some(paths) = &self.in_secrets else { return *source == Source::Step };
        let key = format!(".{}.", key.replace('[', "."));
        // Of a table that a Secret reads, the chart's own values are seldom the secret part.
        paths
            .iter()
            .any(|path| if *source == Source::Chart { key.ends_with(path) } else { key.contains(path) })
    }
}

/// The values that the templates of a chart's Secrets name outside `metadata`, themselves or by what they include.
fn read_by_secrets(chart: &Path) -> BTreeSet<String> {
    let metadata = regex!(r"(?m)^metadata:.*(?:\n[ \t].*)*");
    let define = regex!(r#"\{\{-? *define +""#);
    let include = regex!(r#"(?:include|template) +"([^"]+)""#);
    let value = regex!(r"\.Values((?:\.[A-Za-z0-9_]+)+)");
    let files = WalkDir::new(chart).into_iter().flatten().map(walkdir::DirEntry::into_path);
    let templates = files.filter(|it| it.iter().any(|part| part == "templates"));
    let texts: Vec<String> =
        templates.filter_map(|it| input::text(&it.to_string_lossy(), Path::new(""))).collect();
    let mut defined: HashMap<&str, &str> =
        texts.iter().flat_map(|it| define.split(it).skip(1)).filter_map(|it| it.split_once('"')).collect();
    let mut parts: Vec<&str> = texts.iter().flat_map(|it| it.split("\n---")).collect();
    parts.retain(|part| may_have_secrets(part) && !part.contains("containers:"));
    let mut paths = BTreeSet::new();
    while let Some(part) = parts.pop() {
        let part = metadata.replace_all(part, "");
        paths.extend(value.captures_iter(&part).map(|it| format!("{}.", &it[1])));
        parts.extend(include.captures_iter(&part).filter_map(|it| defined.remove(&it[1])));
    }
    paths
}

impl Secrets {
    /// Those whose keys or whose looks say that they are secret, and those that a chart makes part of a Secret.
    pub fn learn_chart_values(&self, values: &ChartValues) {
        values.doubtful().filter(|it| values.may_go_in_a_secret(it)).for_each(|it| self.learn(&it.value));
        for Setting { key, value, .. } in &values.all {
            // A Secret often has the address of a database, whose name is in every line of a report.
            let is_name = value.chars().all(|c| c.is_ascii_lowercase() || "-./".contains(c))
                || value.chars().all(|c| c.is_ascii_digit() || c == '.');
            let is_part = || {
                self.known.values.read().up_to(Origin::Elsewhere).iter().any(|it| it.contains(value.as_str()))
            };
            credentials_in(value).into_iter().for_each(|it| self.learn(it));
            let is_version = ["tag", "image", "version"].iter().any(|it| key.to_lowercase().ends_with(it));
            if (is_credential(key) && !COMMON_WORDS.contains(&value.as_str()))
                || (looks_generated(value) && !is_version)
                || (value.len() >= SHORTEST_PART && !is_name && is_part())
            {
                self.learn(value);
            }
        }
    }

    /// Once its command has ended, or has no `output` since it could not be run.
    ///
    /// A helm that fails may have made no Secret to learn from. So each of the user's values that a report would
    /// show is taken for secret.
    pub fn learn_chart_outcome(&self, values: &ChartValues, output: Option<&Output>) {
        self.learn_chart_values(values);
        let printed = || output.into_iter().flat_map(|it| [it.stdout.as_str(), it.stderr.as_str()]);
        // A pipe may have lost its exit code.
        if output.is_some_and(|it| it.code() == Some(0)) && !printed().any(|it| it.contains("Error: ")) {
            return;
        }
        let is_printed = |value: &str| {
            let alone = Secrets::default();
            alone.learn(value);
            printed().any(|text| alone.hidden(text) != text)
        };
        let is_shown = |it: &&Setting| match it.source {
            Source::Step => true,
            Source::File => is_printed(&it.value),
            Source::Chart => false,
        };
        values.doubtful().filter(is_shown).for_each(|it| self.learn(&it.value));
    }
}
