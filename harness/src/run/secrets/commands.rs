//! The secret values that go into a command: by its words, its variables, its files and its standard input.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value as Json, json};

use super::passwords::settings;
use super::{Origin, Secrets};
use crate::host::{self, home};
use crate::object::items;
use crate::run::programs::input;
use crate::spec::{Arguments, credentials_in, is_credential, is_plain_setting, looks_generated};

/// A shorter value may be part of a secret one by chance.
const SHORTEST_PART: usize = 6;
/// Under a key such as `secretKey`, these name a key or a policy.
const COMMON_WORDS: [&str; 7] = ["password", "secret", "token", "Always", "Never", "IfNotPresent", "Opaque"];

static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"\$\{?([A-Za-z_][A-Za-z0-9_]*)\}?").expect("the pattern is constant"));

/// Whether it is just a variable, such as `$DB_PASSWORD`, which a shell fills in.
fn is_reference(value: &str) -> bool {
    REFERENCE.find(value).is_some_and(|it| it.len() == value.len()) && !value.contains(char::is_lowercase)
}

/// What helm is given by `--set` and in files, each value with its whole key.
pub struct ChartValues(Vec<(String, String)>);

impl ChartValues {
    pub fn of(arguments: &Arguments, stdin: Option<&str>, folder: &Path) -> Self {
        let given = arguments.chart_settings().into_iter();
        let mut values = Self(given.map(|(key, value)| (key.to_owned(), value.to_owned())).collect());
        // As helm reads them.
        let escaped = values.0.iter().filter(|(_, value)| value.contains('\\'));
        let plain: Vec<_> = escaped.map(|(key, value)| (key.clone(), value.replace('\\', ""))).collect();
        values.0.extend(plain);
        arguments.chart_json().iter().for_each(|(key, value)| values.add(key, value));
        let named = arguments.values(&["--set-file"]).flat_map(|list| list.split(','));
        for (key, path) in named.filter_map(|pair| pair.split_once('=')) {
            values.add(key, &input::text(path, folder).into());
        }
        let defaults = arguments.charts().iter().map(|chart| format!("{chart}/values.yaml"));
        for path in arguments.chart_files().into_iter().map(str::to_owned).chain(defaults) {
            let text = if path == "-" { stdin.map(str::to_owned) } else { input::text(&path, folder) };
            values.add_file(text.as_deref().unwrap_or_default());
        }
        values
    }

    /// Of a script that gives helm a file, which may be one that the script writes or pipes.
    pub fn of_script(text: &str, commands: &[Arguments]) -> Self {
        let mut values = Self(Vec::new());
        if commands.iter().any(|it| !it.chart_files().is_empty()) {
            let printed = commands
                .iter()
                .filter(|it| matches!(it.verb(), Some("echo" | "printf")))
                .flat_map(|it| &it.0[1..]);
            for text in
                Arguments::documents_of(text).into_iter().chain(printed.map(|it| it.replace("\\n", "\n")))
            {
                values.add_file(&text);
            }
        }
        values
    }

    fn add_file(&mut self, text: &str) {
        match serde_saphyr::from_str::<Json>(text.trim_start_matches('\u{feff}')) {
            Ok(document) if document.is_object() => self.add("", &document),
            Ok(_) => {}
            // helm takes a key that is there twice, and quotes a line that it cannot take.
            Err(_) => self.0.extend(settings(text, ':').map(|(key, it)| (key.to_owned(), it.to_owned()))),
        }
    }

    fn add(&mut self, key: &str, value: &Json) {
        match value {
            Json::String(text) => self.0.push((key.to_owned(), text.clone())),
            Json::Number(number) => self.0.push((key.to_owned(), number.to_string())),
            Json::Array(items) => items.iter().for_each(|item| self.add(key, item)),
            Json::Object(map) => {
                // As in a list of a container's variables.
                value["name"].as_str().into_iter().for_each(|name| self.add(name, &value["value"]));
                map.iter().for_each(|(inner, item)| self.add(&format!("{key}.{inner}"), item))
            }
            Json::Null | Json::Bool(_) => {}
        }
    }
}

impl Secrets {
    /// Learns from a command's line and its standard input, and says whether that may hold Secret data.
    pub fn learn_command(&self, arguments: &Arguments, stdin: Option<&str>) -> bool {
        arguments.secrets().into_iter().filter(|it| !is_reference(it)).for_each(|it| self.learn_patch(it));
        let Some(stdin) = stdin.filter(|text| !text.is_empty()) else { return false };
        // As in `create secret generic s --from-file=key=/dev/stdin`.
        let is_data =
            arguments.names_secrets() && arguments.own().iter().any(|word| word.ends_with("/dev/stdin"));
        if is_data {
            self.learn_patch(stdin);
        }
        self.learn_manifest(stdin) || is_data
    }

    /// Learns the variables whose names say that they are secret, and those that a script uses as in `--from-literal=key="$VALUE"`.
    pub fn learn_expanded(&self, arguments: &Arguments, env: &[(&str, String)]) {
        env.iter().for_each(|(name, value)| self.learn_variable(name, value));
        for found in arguments.secrets().into_iter().flat_map(|secret| REFERENCE.captures_iter(secret)) {
            let own = env.iter().find(|(name, _)| *name == &found[1]).map(|(_, value)| value.clone());
            own.or_else(|| host::text_variable(&found[1])).inspect(|value| self.learn(value));
        }
    }

    pub(super) fn learn_variable(&self, name: &str, value: &str) {
        credentials_in(value).into_iter().for_each(|it| self.learn(it));
        // Not `OLDPWD`, or `SSH_ASKPASS`.
        if is_credential(name) && !(value.starts_with('/') && Path::new(value).exists()) {
            self.learn(value);
        }
    }

    /// Those that a script sources, and those of which a command makes a Secret: it may fail, and quote them, before there is one.
    pub fn learn_files(&self, arguments: &Arguments, folder: &Path) {
        if let [program, path, ..] = &arguments.0[..]
            && [".", "source"].contains(&program.as_str())
            && let Some(text) = input::text(path, folder)
        {
            let variables = settings(&text, '=').filter(|(_, value)| !value.starts_with(['$', '`']));
            variables.for_each(|(name, value)| self.learn_variable(name, value));
        }
        for path in arguments.secret_files() {
            let inside = home::children(&folder.join(path)).into_iter();
            let names = inside.map(|file| format!("{path}/{}", home::file_name(&file)));
            for text in names.chain([path.to_owned()]).filter_map(|name| input::text(&name, folder)) {
                self.learn_patch(&text);
                if arguments.values(&["--from-env-file"]).any(|file| file == path) {
                    let pairs = text.lines().filter_map(|line| line.split_once('='));
                    pairs.filter(|(key, it)| !is_plain_setting(key, it)).for_each(|(_, it)| self.learn(it));
                }
            }
        }
    }

    /// Those whose keys or whose looks say that they are secret, and those that a chart has made part of a secret value.
    pub fn learn_chart_values(&self, ChartValues(values): &ChartValues) {
        for (key, value) in values.iter().filter(|(_, value)| !is_reference(value)) {
            // A Secret often has the address of a database, whose name is in every line of a report.
            let is_name: bool = value.chars().all(|c| c.is_ascii_lowercase() || "-./".contains(c))
                || value.chars().all(|c| c.is_ascii_digit() || c == '.');
            let is_part = || {
                self.known.values.read().up_to(Origin::Elsewhere).iter().any(|it| it.contains(value.as_str()))
            };
            credentials_in(value).into_iter().for_each(|it| self.learn(it));
            let is_version: bool =
                ["tag", "image", "version"].iter().any(|it| key.to_lowercase().ends_with(it));
            if (is_credential(key) && !COMMON_WORDS.contains(&value.as_str()))
                || (looks_generated(value) && !is_version)
                || (value.len() >= SHORTEST_PART && !is_name && is_part())
            {
                self.learn(value);
            }
        }
    }

    /// A value or, if it is a patch for a Secret, the values in it.
    fn learn_patch(&self, text: &str) {
        self.learn(text);
        let patch: Json = serde_saphyr::from_str(text).unwrap_or_default();
        self.learn_secret(&json!({"data": patch["data"], "stringData": patch["stringData"]}));
        for value in items(&patch).iter().filter_map(|operation| operation["value"].as_str()) {
            self.learn(value);
            self.learn_encoded(value);
        }
    }
}
