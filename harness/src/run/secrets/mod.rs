//! Keeps Secret data and tokens out of everything that a run tells.
//!
//! Values are learned wherever they show, into one set for the whole process. They are hidden where text leaves it:
//! in each event, each report and each file. Text is hidden earlier only before it is cut, or quoted.

mod charts;
mod commands;
mod escapes;
mod exchange;
mod files;
mod foresight;
mod forms;
mod given;
mod hide;
mod lookout;
mod manifests;
mod passwords;
mod values;
mod vars;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use parking_lot::{Mutex, RwLock};
use serde_json::Value as Json;

pub use self::charts::ChartValues;
use self::exchange::Exchanged;
use self::files::Files;
pub use self::given::Given;
pub use self::lookout::Lookout;
use self::values::Values;
use crate::host::process::Output;
use crate::object::{items, word};
use crate::spec::{
    Arguments, credential_places, is_credential_variable, is_named_credential, is_plain_setting,
    is_written_out,
};

/// The values that are known to be secret. A clone knows the same.
#[derive(Clone, Default)]
pub struct Secrets {
    known: Arc<Known>,
    /// That of what is learned through this one.
    origin: Origin,
}

#[derive(Default)]
struct Known {
    values: RwLock<Values>,
    /// Texts that kubelore has made of its own paths and of the ids of cases.
    spared: RwLock<BTreeSet<String>>,
    files: Mutex<Files>,
    exchanged: Mutex<Exchanged>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    /// A case of this process has handled it, or has it in its namespace.
    #[default]
    Cases,
    /// It may be anybody's, so it is not written down unless the cluster is kubelore's own.
    Elsewhere,
}

impl Secrets {
    /// Cases meet in the logs of operators and nodes, so what is secret to one is secret to all.
    pub fn of_process() -> Self {
        static ALL: LazyLock<Secrets> = LazyLock::new(|| {
            let all = Secrets::default();
            // Each program inherits them.
            for (name, value) in std::env::vars_os() {
                all.with(Origin::Elsewhere).learn_variable(&name.to_string_lossy(), &value.to_string_lossy());
            }
            all
        });
        ALL.clone()
    }

    /// The same values, to which it adds with another origin.
    pub fn with(&self, origin: Origin) -> Self {
        Self { known: Arc::clone(&self.known), origin }
    }

    pub fn add<'a>(&self, forms: impl IntoIterator<Item = &'a String>) {
        let mut values = self.known.values.write();
        forms.into_iter().for_each(|form| values.insert(form, self.origin));
    }

    pub fn learn(&self, value: &str) {
        self.add(&forms::of(value));
    }

    /// Every text and number in it.
    fn learn_value(&self, value: &Json) {
        match value {
            Json::String(text) => self.learn(text),
            Json::Number(number) => self.learn(&number.to_string()),
            Json::Array(items) => items.iter().for_each(|item| self.learn_value(item)),
            Json::Object(map) => map.values().for_each(|item| self.learn_value(item)),
            Json::Null | Json::Bool(_) => {}
        }
    }

    /// Learns from an object or a list of them, and says whether there was any data of a Secret's.
    pub fn learn_object(&self, object: &Json) -> bool {
        if !object["items"].is_array() && object["kind"] != "Secret" {
            self.learn_named("", object);
        }
        // The server leaves the kind out of a list's items.
        let learn = if object["kind"] == "SecretList" { Self::learn_secret } else { Self::learn_object };
        let found = items(&object["items"]).iter().fold(false, |found, item| found | learn(self, item));
        found || (object["kind"] == "Secret" && self.learn_secret(object))
    }

    fn learn_secret(&self, secret: &Json) -> bool {
        let mut found = false;
        // There, `database` is the key of the database's password.
        let lists_passwords = word(&secret["metadata"]["name"]).contains("passwords");
        for field in ["data", "stringData"] {
            secret[field].as_str().into_iter().for_each(|whole| self.learn(whole));
            for (key, value) in secret[field].as_object().into_iter().flatten() {
                found = true;
                let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
                let decoded = BASE64_STANDARD.decode(&text).ok().filter(|_| field == "data");
                let plain = decoded.as_deref().map_or(text.as_str().into(), String::from_utf8_lossy);
                let is_public = forms::is_public(word(&secret["type"]), key)
                    || forms::is_trivial(&plain)
                    || (!lists_passwords && is_plain_setting(key, &plain));
                if !is_public {
                    self.learn(&plain);
                    self.add(&forms::verbatim(&text));
                }
            }
        }
        found
    }

    /// Learns the Secrets and the credentials in any text, and says whether it may hold Secret data.
    pub fn learn_manifest(&self, text: &str) -> bool {
        self.learn_printed_credentials(text);
        self.learn_secrets_in(text)
    }

    /// The same for a text that the user has written, where a plain word is a credential too.
    fn learn_written(&self, text: &str) -> bool {
        self.learn_credentials(text);
        self.learn_traced(text);
        self.learn_secrets_in(text)
    }

    fn learn_secrets_in(&self, text: &str) -> bool {
        if !manifests::may_have_secrets(text) {
            return false;
        }
        let found = manifests::secrets_in(text).iter().filter(|it| self.learn_object(it)).count();
        found > 0 || manifests::documents(text).is_none()
    }

    fn learn_credentials(&self, text: &str) {
        credential_places(text).into_iter().for_each(|place| self.learn(&text[place]));
    }

    /// Plain words, as in a log's `token: expired`, are hidden only where they stand.
    fn learn_printed_credentials(&self, text: &str) {
        let values = credential_places(text).into_iter().map(|place| &text[place]);
        values.filter(|it| !it.chars().all(|c| c.is_lowercase() || c == ' ')).for_each(|it| self.learn(it));
        self.learn_traced(text);
    }

    /// What `set -x` shows is a command, with its values filled in.
    fn learn_traced(&self, text: &str) {
        for line in text.lines().filter(|line| line.starts_with('+') && line.contains(" -")) {
            self.learn_command(&Arguments::of_line(line.trim_start_matches('+')), None);
        }
    }

    /// Each value that its name calls a credential: a chart may put a password in any object, and in no Secret.
    pub fn learn_named(&self, name: &str, value: &Json) {
        match value {
            Json::String(text) if is_written_out(text) && is_named_credential(name, text) => self.learn(text),
            Json::Number(number)
                if name.to_lowercase().contains("pass") && is_named_credential(name, &number.to_string()) =>
            {
                self.learn(&number.to_string());
            }
            Json::String(text) if name == "message" => self.learn_printed_credentials(text),
            Json::String(text) => self.learn_credentials(text),
            Json::Array(items) => {
                // As in a container's `args`.
                self.learn_credentials(&shell_words::join(items.iter().filter_map(Json::as_str)));
                items.iter().for_each(|item| self.learn_named(name, item));
            }
            Json::Object(map) => {
                self.learn_container_variable(value);
                let fields =
                    map.iter().filter(|(key, _)| !["managedFields", "labels"].contains(&key.as_str()));
                fields.for_each(|(key, item)| self.learn_named(key, item));
            }
            _ => {}
        }
    }

    fn learn_container_variable(&self, variable: &Json) {
        let (name, value) = (word(&variable["name"]), word(&variable["value"]));
        if is_written_out(value) && is_credential_variable(name, value) {
            self.learn(value);
        }
    }

    pub fn learn_output(&self, output: &Output) {
        self.learn_manifest(&output.stdout);
        self.learn_manifest(&output.stderr);
    }

    /// Learns from a command that printed values of Secrets as they are stored.
    pub fn learn_encoded(&self, text: &str) {
        // A name or a type, picked out by jsonpath, has characters that base64 has not.
        for bytes in text.split_whitespace().filter_map(|word| BASE64_STANDARD.decode(word).ok()) {
            // Some words of prose are base64 too.
            let is_text = |text: &&str| !text.contains(|c: char| c.is_control() && !c.is_whitespace());
            str::from_utf8(&bytes).into_iter().filter(is_text).for_each(|decoded| self.learn(decoded));
        }
    }

    /// It grows whenever there is more to hide.
    pub fn count(&self) -> usize {
        self.known.values.read().len()
    }
}

#[cfg(test)]
mod tests;
