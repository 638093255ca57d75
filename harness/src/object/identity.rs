//! What tells one object from all others.

use serde_json::Value as Json;

use super::kinds::{self, Trait};
use super::word;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    pub kind: String,
    /// Empty for what is cluster-wide.
    pub namespace: String,
    pub name: String,
}

impl Identity {
    /// `namespace` is where an object goes that names none.
    pub fn of(object: &Json, namespace: Option<&str>) -> Self {
        let kind = kinds::of(object);
        let own = object["metadata"]["namespace"].as_str().filter(|it| !it.is_empty());
        let namespace =
            if kinds::has(&kind, Trait::ClusterWide) { "" } else { own.or(namespace).unwrap_or("default") };
        let name = Some(super::name(object)).filter(|it| !it.is_empty());
        let name = name.unwrap_or_else(|| word(&object["metadata"]["generateName"]).to_owned());
        Self { kind, namespace: namespace.to_owned(), name }
    }
}
