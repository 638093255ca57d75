//! `merge`: objects are created, or else patched with these fields.

use std::time::Duration;

use super::{Data, Located, Place, Problems, Verb, WrittenStep};
use crate::spec::objects;

#[derive(Debug)]
pub struct Merge {
    /// Each is a map with an `apiVersion`, a `kind` and a `name` or a `generateName`.
    pub objects: Vec<Located<Data>>,
    /// As in KUTTL, the server drops a field that it does not know.
    pub is_lenient: bool,
}

impl Merge {
    pub(in crate::spec) fn new(objects: Vec<Located<Data>>, problems: &mut Problems) -> Self {
        for Located { value: object, place } in &objects {
            let has = |key: &str| object.get("metadata").and_then(|it| it.get(key)).is_some();
            if object.get("apiVersion").is_none() || !(has("name") || has("generateName")) {
                let message =
                    "an object to merge needs its `apiVersion` and its `metadata.name` or `generateName`";
                problems.add(place, message);
            }
        }
        Self { objects, is_lenient: false }
    }
}

impl Verb for Merge {
    fn read(step: WrittenStep, _: &Place, problems: &mut Problems) -> Option<Self> {
        step.refuse_empty("merge", problems);
        let objects = objects::read(step.merge?.0, &step.replace.unwrap_or_default().0, problems)?;
        Some(Self::new(objects, problems))
    }

    fn manifests(&self) -> &[Located<Data>] {
        &self.objects
    }

    /// A KUTTL test may claim no more than that the server takes its manifests.
    fn is_assertion(&self) -> bool {
        self.is_lenient
    }

    fn likely_time(&self) -> Duration {
        Duration::from_secs(1)
    }
}
