//! The values of the names that rules read, each made when it is first needed.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::collections::HashMap;
use std::sync::Arc;

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::group::{Entry, Group, Identity};
use super::input::Manifest;
use super::kinds::WORKLOAD;
use super::{defaults, path};
use crate::expr::{Object, Value};
use crate::model::VersionRequest;
use crate::spec::Given;

/// The maps by which a group's objects are looked up.
pub struct Lookups<'a> {
    pub group: &'a Group,
    /// The kinds that have a map even if no object is of them.
    kinds: &'a [&'a str],
    by_namespace: OnceCell<HashMap<String, IndexMap<String, Value>>>,
    objects: RefCell<HashMap<String, Value>>,
    everywhere: OnceCell<Value>,
}

/// An object, with what is around it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub lookups: &'a Lookups<'a>,
    pub at: usize,
}

impl<'a> Lookups<'a> {
    pub fn new(group: &'a Group, kinds: &'a [&'a str]) -> Self {
        let (by_namespace, objects, everywhere) = Default::default();
        Self { group, kinds, by_namespace, objects, everywhere }
    }

    /// A workload is there twice: under its kind, and as a `Workload`.
    fn by_kind(&self) -> impl Iterator<Item = (&'a str, &'a Entry)> {
        self.group.current().flat_map(|(_, entry)| {
            let kinds = [Some(entry.identity.kind.as_str()), entry.is_workload().then_some(WORKLOAD)];
            kinds.into_iter().flatten().map(move |kind| (kind, entry))
        })
    }

    fn with_empty<'b>(&'b self, maps: impl Iterator<Item = (&'b str, Value)>) -> Value {
        let empty = Value::map([]);
        Value::map(self.kinds.iter().map(|kind| (*kind, empty.clone())).chain(maps))
    }

    fn objects(&self, namespace: &str) -> Value {
        let all = self.by_namespace.get_or_init(|| {
            let mut all: HashMap<String, IndexMap<String, Value>> = HashMap::new();
            let sorted = self.by_kind().map(|(kind, it)| ((it.identity.namespace.as_str(), kind), it));
            for ((namespace, kind), entries) in sorted.into_group_map() {
                let named = entries.iter().map(|it| (it.identity.name.as_str(), it.value()));
                all.entry(namespace.to_owned()).or_default().insert(kind.to_owned(), Value::map(named));
            }
            all
        });
        let make = || {
            let maps = ["", namespace].into_iter().filter_map(|it| all.get(it)).flatten();
            self.with_empty(maps.map(|(kind, map)| (kind.as_str(), map.clone())))
        };
        self.objects.borrow_mut().entry(namespace.to_owned()).or_insert_with(make).clone()
    }

    fn everywhere(&self) -> Value {
        let by_name = |entries: Vec<&Entry>| {
            let named =
                entries.into_iter().map(|it| (it.identity.name.as_str(), it.value())).into_group_map();
            Value::map(named.into_iter().map(|(name, all)| (name, Value::list(all))))
        };
        let make = || {
            self.with_empty(self.by_kind().into_group_map().into_iter().map(|(kind, it)| (kind, by_name(it))))
        };
        self.everywhere.get_or_init(make).clone()
    }
}

impl<'a> Subject<'a> {
    pub fn entry(self) -> &'a Entry {
        &self.lookups.group.entries[self.at]
    }

    /// None for a name that has no value here, or whose value is not the whole object's.
    pub fn value(self, name: Given, old: Option<Self>, version: VersionRequest) -> Option<Value> {
        let (group, entry) = (self.lookups.group, self.entry());
        let list = |all: &[Vec<usize>]| Value::list(all[self.at].iter().map(|&at| group.entries[at].value()));
        Some(match name {
            Given::Object => entry.value(),
            Given::Written => written(&entry.manifest),
            Given::Pod => entry.value().field("pod")?,
            Given::Objects => self.lookups.objects(&entry.identity.namespace),
            Given::Everywhere => self.lookups.everywhere(),
            Given::NamespaceObject => {
                let name = entry.identity.namespace.clone();
                let own = group.find(&Identity { kind: "Namespace".into(), namespace: String::new(), name });
                own.map(|it| &it.object).into()
            }
            Given::Selected => list(&group.selected),
            Given::SelectedBy => list(&group.selected_by),
            Given::OldObject => old?.value(Given::Object, None, version)?,
            Given::OldWritten => old?.value(Given::Written, None, version)?,
            Given::OldObjects => old?.value(Given::Objects, None, version)?,
            Given::Source => (&source(entry)).into(),
            Given::Version => (&json!({"major": version.major, "minor": version.minor})).into(),
            Given::Container | Given::OldContainer | Given::Item | Given::Index | Given::Vars => return None,
        })
    }
}

/// Few rules get to read it, so it is converted only then.
fn written(manifest: &Manifest) -> Value {
    let json = match manifest.written() {
        Cow::Borrowed(json) if !defaults::has_nulls(json) => Arc::clone(&manifest.json),
        other => Arc::new(defaults::without_nulls(&other)),
    };
    Some(&Object::new(json)).into()
}

fn source(Entry { manifest, .. }: &Entry) -> Json {
    let duplicates =
        manifest.duplicates.iter().map(|it| json!({"key": it.key, "path": path::text(&it.path)}));
    json!({
        "from": manifest.from.to_string(),
        "bytes": manifest.written().to_string().len(),
        "duplicates": duplicates.collect::<Json>(),
    })
}
