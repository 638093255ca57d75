//! The secret values that go into a command: by its words, its variables, its files and its standard input.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::{Value as Json, json};

use super::Secrets;
use crate::host::{self, home};
use crate::model::text::pattern;
use crate::object::items;
use crate::run::input;
use crate::spec::{Arguments, credentials_in, is_credential_variable, is_plain_setting};

static REFERENCE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{?([A-Za-z_][A-Za-z0-9_]*)\}?"));

/// Whether it is just a variable, such as `$DB_PASSWORD`, which a shell fills in.
pub fn is_reference(value: &str) -> bool {
    REFERENCE.find(value).is_some_and(|it| it.len() == value.len()) && !value.contains(char::is_lowercase)
}

/// The values that the variables in a text may have: a script's own, or else kubelore's.
pub fn expansions(text: &str, env: &[(&str, String)]) -> Vec<String> {
    let each = REFERENCE.captures_iter(text).flat_map(|found| {
        let own: Vec<String> =
            env.iter().filter(|(name, _)| *name == &found[1]).map(|it| it.1.clone()).collect();
        if own.is_empty() { Vec::from_iter(host::text_variable(&found[1])) } else { own }
    });
    each.collect()
}

impl Secrets {
    /// Learns from a command's line and its standard input, and says whether that may hold Secret data.
    pub(super) fn learn_command(&self, arguments: &Arguments, stdin: Option<&str>) -> bool {
        arguments.secrets().into_iter().filter(|it| !is_reference(it)).for_each(|it| self.learn_patch(it));
        self.learn_credentials(&shell_words::join(&arguments.0));
        let Some(stdin) = stdin.filter(|text| !text.is_empty()) else { return false };
        // As in `create secret generic s --from-file=key=/dev/stdin`.
        let is_data =
            arguments.names_secrets() && arguments.own().iter().any(|word| word.ends_with("/dev/stdin"));
        if is_data {
            self.learn_patch(stdin);
        }
        self.learn_written(stdin) || is_data
    }

    /// Learns the variables whose names say that they are secret, and those that a script uses as in `--from-literal=key="$VALUE"`.
    pub(super) fn learn_expanded(&self, arguments: &Arguments, env: &[(&str, String)]) {
        env.iter().for_each(|(name, value)| self.learn_variable(name, value));
        arguments.secrets().into_iter().flat_map(|it| expansions(it, env)).for_each(|it| self.learn(&it));
    }

    pub(super) fn learn_variable(&self, name: &str, value: &str) {
        credentials_in(value).into_iter().for_each(|it| self.learn(it));
        // Not `OLDPWD`, or `SSH_ASKPASS`.
        if is_credential_variable(name, value) && !(value.starts_with('/') && Path::new(value).exists()) {
            self.learn(value);
        }
    }

    /// Those of which a command makes a Secret.
    pub(super) fn learn_files(&self, arguments: &Arguments, folder: &Path) {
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
