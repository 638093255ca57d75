//! The values of the names that rules read.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Value as Json, json};

use super::entries::Entry;
use super::environment::Environment;
use super::group::{Group, Identity};
use super::input::Manifest;
use super::{defaults, path};
use crate::expr::{Maker, Object, Value};
use crate::spec::Given;

/// The names whose values depend on a subject's scope.
pub const SCOPED: [Given; 2] = [Given::Selected, Given::Labelled];

/// An object, with what is around it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub environment: &'a Environment,
    pub group: &'a Arc<Group>,
    pub at: usize,
    /// The file or folder in which it finds workloads by their labels. None for the whole environment.
    pub scope: Option<&'a Path>,
}

impl<'a> Subject<'a> {
    pub fn entry(self) -> &'a Entry {
        &self.group.entries.all[self.at]
    }

    pub fn manifest(self) -> &'a Manifest {
        let Environment { manifests, seen, .. } = self.environment;
        manifests.get(self.at).unwrap_or_else(|| &seen[self.at - manifests.len()])
    }

    /// With its defaults.
    pub fn object(self) -> Object {
        self.group.entries.object(self.at)
    }

    /// Another of its environment.
    pub fn find(self, identity: &Identity) -> Option<Self> {
        Some(Self { at: self.group.entries.find(identity)?, ..self })
    }

    /// The same in each scope in which it selects other workloads, from the widest on.
    pub fn narrower(self) -> Vec<Self> {
        let scopes = self.environment.is_inferred.then(|| self.group.relations().narrower(self.entry()));
        scopes.into_iter().flatten().map(|scope| Self { scope: Some(scope), ..self }).collect()
    }

    /// None for a name that has no value here, or whose value is not the whole object's.
    pub fn value(self, name: Given, old: Option<Self>) -> Option<Value> {
        let (group, entry, version) = (self.group, self.entry(), self.environment.version);
        let namespace = &entry.identity.namespace;
        Some(match name {
            Given::Object => Some(&self.object()).into(),
            Given::Written => written(self.manifest()),
            Given::Pod => self.value(Given::Object, None)?.field("pod")?,
            Given::Objects => group.objects(namespace),
            Given::Everywhere => group.everywhere(),
            Given::NamespaceObject => {
                let own =
                    Identity { kind: "Namespace".into(), namespace: String::new(), name: namespace.clone() };
                self.find(&own).map(Self::object).as_ref().into()
            }
            Given::Selected => {
                let relations = group.relations();
                group.list(relations.within(self.scope, relations.selected(entry)), "selected workloads")
            }
            Given::SelectedBy => {
                group.list(group.relations().selected_by(entry), "objects that select this one")
            }
            Given::Labelled => {
                let (group, namespace, scope) =
                    (Arc::clone(group), namespace.clone(), self.scope.map(Path::to_owned));
                Value::table(move |label| {
                    let relations = group.relations();
                    let all = relations.within(scope.as_deref(), relations.labelled(label, &namespace));
                    group.list(all, "workloads with one label")
                })
            }
            Given::ScaledBy => {
                let (group, namespace) = (Arc::clone(group), namespace.clone());
                Value::table(move |target| {
                    group.list(group.scalers(&namespace, target), "autoscalers of one workload")
                })
            }
            Given::ReadBy => {
                let group = Arc::clone(group);
                Maker::of_lists(move |at| (&group.readers(at)).into()).value(self.at)
            }
            Given::OldObject => old?.value(Given::Object, None)?,
            Given::OldWritten => old?.value(Given::Written, None)?,
            Given::OldObjects => old?.value(Given::Objects, None)?,
            Given::Source => (&source(self.manifest())).into(),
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

fn source(manifest: &Manifest) -> Json {
    let duplicates =
        manifest.duplicates.iter().map(|it| json!({"key": it.key, "path": path::text(&it.path)}));
    json!({
        "from": manifest.from.to_string(),
        "bytes": manifest.written().to_string().len(),
        "duplicates": duplicates.collect::<Json>(),
    })
}
