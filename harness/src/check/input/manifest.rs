//! One object, with where it came from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value as Json, json};

use super::Made;
use super::lines::Lines;
use super::tree::Duplicate;
use crate::expr::like::{Part, decoded};
use crate::object::{self, Identity, as_text, entries, items, word};

const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Origin {
    #[default]
    File,
    Helm,
    Kustomize,
    Cluster,
}

#[derive(Clone, Debug, Default)]
pub struct Manifest {
    /// A Secret's values are masked.
    pub json: Arc<Json>,
    pub from: Origin,
    /// As shown.
    pub file: String,
    /// Where it goes if it names no namespace, if that is known.
    pub namespace: Option<Arc<str>>,
    /// The absolute path of the file by which its past is found: its own, or one that stands for its environment.
    pub home: Arc<str>,
    pub text: Option<Text>,
    pub duplicates: Vec<Duplicate>,
    pub silences: Vec<WrittenSilence>,
    pub made: Option<Arc<Made>>,
    /// A Secret as it is written, for the HelmRelease or the Flux Kustomization that takes values from it.
    pub unmasked: Option<Unmasked>,
}

#[derive(Clone)]
pub struct Unmasked(pub(super) Arc<Json>);

impl std::fmt::Debug for Unmasked {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(crate::model::HIDDEN)
    }
}

/// An object in a file. kustomize may have changed it since.
#[derive(Clone, Debug)]
pub struct Text {
    pub json: Arc<Json>,
    pub lines: Lines,
}

#[derive(Clone, Debug)]
pub struct WrittenSilence {
    pub text: String,
    pub place: String,
}

impl Manifest {
    pub fn identity(&self) -> Identity {
        Identity::of(&self.json, self.namespace.as_deref())
    }

    /// The same for two that are one object in a cluster. Each with a `generateName` is one of its own.
    pub fn key(&self) -> (Identity, Option<*const Json>) {
        (self.identity(), self.json["metadata"]["name"].is_null().then_some(Arc::as_ptr(&self.json)))
    }

    /// What its author wrote. Of a live object, that is known only from kubectl's note.
    pub fn written(&self) -> Cow<'_, Json> {
        let noted = || serde_json::from_str(word(&self.json["metadata"]["annotations"][LAST_APPLIED]));
        match self.from {
            Origin::Cluster => Cow::Owned(noted().unwrap_or_else(|_| json!({}))),
            Origin::File | Origin::Helm | Origin::Kustomize => Cow::Borrowed(&self.json),
        }
    }

    /// Its kind and name. Its namespace may be one that only an environment gives it.
    pub fn what(&self) -> String {
        format!("{} {}", word(&self.json["kind"]), object::name(&self.json))
    }

    /// Of a ConfigMap or a Secret. A value that SOPS has encrypted is None.
    pub fn data(&self) -> BTreeMap<String, Option<String>> {
        let json = self.unmasked.as_ref().map_or(&self.json, |it| &it.0);
        let fields = [("data", self.unmasked.is_some()), ("stringData", false)];
        let all = fields.into_iter().flat_map(|(field, is_encoded)| {
            entries(&json[field]).map(move |(key, value)| {
                let text = Some(as_text(value));
                let text =
                    if is_encoded { text.and_then(|it| String::from_utf8(decoded(&it)?).ok()) } else { text };
                (key.clone(), text.filter(|it| !it.contains("ENC[AES256_GCM,")))
            })
        });
        all.collect()
    }

    pub fn place(&self) -> String {
        self.line(&[]).map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }

    /// That of the last part of `path` which the file has. The path is one into the object without its nulls.
    pub fn line(&self, path: &[Part]) -> Option<usize> {
        let text: &Text = self.text.as_ref()?;
        let (mut own, mut json, mut line) = (&*self.json, &*text.json, text.lines.root());
        for part in path {
            let next: Option<(&Json, (usize, &Json))> = match (part, json) {
                (Part::Key(key), Json::Object(map)) => {
                    map.keys().position(|it| it == key).map(|at| (&own[key], (at, &map[key])))
                }
                (Part::Index(index), Json::Array(all)) => {
                    let mut present = items(own).iter().enumerate().filter(|(_, it)| !it.is_null());
                    present.nth(*index).and_then(|(at, item)| {
                        // A patch may have moved the item.
                        let fits = |(_, it): &(usize, &Json)| it["name"] == item["name"];
                        let same = all.get(at).map(|it| (at, it)).filter(fits);
                        Some((item, same.or_else(|| all.iter().enumerate().find(fits))?))
                    })
                }
                _ => None,
            };
            let Some((deeper, (at, written))) = next else { break };
            (own, json, line) = (deeper, written, line.child(at));
        }
        Some(line.number())
    }
}

/// Puts an `x` for each byte of a Secret's values but white space, so that nothing later can show them.
///
/// `dataDigest` tells whether two Secrets differ. Its key is new in each process.
pub fn mask(secret: &mut Json) {
    static KEY: LazyLock<RandomState> = LazyLock::new(RandomState::new);
    let masked = |bytes: &[u8]| -> String {
        bytes.iter().map(|byte| if byte.is_ascii_whitespace() { char::from(*byte) } else { 'x' }).collect()
    };
    let mut digest: u64 = 0;
    for (field, is_encoded) in [("data", true), ("stringData", false)] {
        match secret.get_mut(field) {
            Some(Json::Object(values)) => {
                for (key, value) in values.iter_mut().filter(|(_, value)| !value.is_null()) {
                    let text = as_text(value);
                    let bytes = is_encoded.then(|| decoded(&text)).flatten().unwrap_or(text.into_bytes());
                    digest ^= KEY.hash_one((key, &bytes));
                    let mask = masked(&bytes);
                    *value = if is_encoded { BASE64_STANDARD.encode(mask) } else { mask }.into();
                }
            }
            Some(other) => *other = Json::Null,
            None => {}
        }
    }
    if let Some(Json::Object(annotations)) = secret.pointer_mut("/metadata/annotations") {
        // Several tools keep a copy of the whole object there.
        annotations.retain(|_, value| !word(value).trim_start().starts_with('{'));
    }
    secret["dataDigest"] = format!("{digest:016x}").into();
}
