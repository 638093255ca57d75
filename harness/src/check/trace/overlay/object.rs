//! An object on its way through kustomizations, and which patches are meant for it.

use regex::{Regex, regex};
use serde_json::{Value as Json, json};

use super::node::Node;
use crate::check::trace::site::Site;
use crate::object::selector::Selector;
use crate::object::word;

pub struct Object {
    pub node: Node,
    /// Where it was first written.
    pub own: Site,
    pub api_version: String,
    pub kind: String,
    /// Each name and namespace that it has had, the first one first.
    pub names: Vec<(String, String)>,
}

pub enum Target {
    /// What a patch without a `target` says of itself. It fits any name that the object has had.
    Named {
        kind: String,
        group: String,
        name: String,
        namespace: String,
    },
    Selected {
        patterns: Box<[Pattern; 5]>,
        labels: Json,
        annotations: Json,
    },
}

pub enum Pattern {
    Any,
    Literal(String),
    Regex(Option<Regex>),
}

impl Object {
    pub fn new(json: &Json, own: Site) -> Self {
        let [api_version, kind] = ["apiVersion", "kind"].map(|key| word(&json[key]).to_owned());
        Self { node: Node::new(json, own.clone()), own, api_version, kind, names: vec![name(json)] }
    }

    pub fn name(&self) -> &(String, String) {
        &self.names[self.names.len() - 1]
    }

    /// After a change that may have renamed it.
    pub fn note_name(&mut self) {
        let now = name(&json!({"metadata": self.node.get(&["metadata"])}));
        if now != *self.name() {
            self.names.push(now);
        }
    }
}

/// With its namespace.
pub fn name(json: &Json) -> (String, String) {
    let namespace = json["metadata"]["namespace"].as_str().filter(|it| !it.is_empty());
    (crate::object::name(json), namespace.unwrap_or("default").to_owned())
}

fn group_and_version(api_version: &str) -> (&str, &str) {
    api_version.split_once('/').unwrap_or(("", api_version))
}

impl Target {
    pub fn named(patch: &Json) -> Self {
        let ((name, namespace), (group, _)) = (name(patch), group_and_version(word(&patch["apiVersion"])));
        Self::Named { kind: word(&patch["kind"]).into(), group: group.into(), name, namespace }
    }

    pub fn selected(target: &Json) -> Self {
        let patterns =
            ["name", "namespace", "kind", "group", "version"].map(|key| Pattern::new(word(&target[key])));
        let [labels, annotations] =
            ["labelSelector", "annotationSelector"].map(|key| selector(word(&target[key])));
        Self::Selected { patterns: Box::new(patterns), labels, annotations }
    }

    /// If it fits no other.
    pub fn only_name(&self) -> Option<&str> {
        match self {
            Self::Named { name, .. } => Some(name),
            Self::Selected { patterns, .. } => {
                if let Pattern::Literal(name) = &patterns[0] {
                    Some(name)
                } else {
                    None
                }
            }
        }
    }

    pub fn fits(&self, object: &mut Object) -> bool {
        let (own_group, own_version) = group_and_version(&object.api_version);
        match self {
            Self::Named { kind, group, name, namespace } => {
                let is_everywhere = !is_namespaced(kind);
                (kind, group.as_str()) == (&object.kind, own_group)
                    && object.names.iter().any(|it| it.0 == *name && (is_everywhere || it.1 == *namespace))
            }
            Self::Selected { patterns, labels, annotations } => {
                let ([name, namespace, kind, group, version], ends) =
                    (&**patterns, [&object.names[0], object.name()]);
                ends.iter().any(|it| name.fits(&it.0))
                    && ends.iter().any(|it| namespace.fits(&it.1))
                    && kind.fits(&object.kind)
                    && group.fits(own_group)
                    && version.fits(own_version)
                    && Selector::new(labels).matches(&object.node.get(&["metadata", "labels"]))
                    && Selector::new(annotations).matches(&object.node.get(&["metadata", "annotations"]))
            }
        }
    }
}

pub fn is_namespaced(kind: &str) -> bool {
    !crate::object::kinds::has(kind, crate::object::kinds::Trait::ClusterWide)
}

impl Pattern {
    fn new(text: &str) -> Self {
        match text {
            "" => Self::Any,
            _ if regex!(r"^[\w:-]+(\.[\w:-]+)*$").is_match(text) => Self::Literal(text.into()),
            _ => Self::Regex(Regex::new(&format!("^(?:{text})$")).ok()),
        }
    }

    fn fits(&self, text: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Literal(own) => own == text,
            Self::Regex(own) => own.as_ref().is_some_and(|it| it.is_match(text)),
        }
    }
}

/// From the form of `kubectl -l` to that of a manifest.
fn selector(text: &str) -> Json {
    let term = regex!(r"(!?)\s*([\w./-]+)(?:\s*(==?|!=)\s*([^,\s]*)|\s+(in|notin)\s*\(([^)]*)\))?");
    let each = term.captures_iter(text).map(|it| {
        let operator = match it.get(3).or(it.get(5)).map(|it| it.as_str()) {
            Some("!=" | "notin") => "NotIn",
            Some(_) => "In",
            None if it[1].is_empty() => "Exists",
            None => "DoesNotExist",
        };
        let values = it.get(4).or(it.get(6)).map_or("", |it| it.as_str()).split(',').map(str::trim);
        json!({"key": &it[2], "operator": operator, "values": values.collect::<Json>()})
    });
    json!({"matchExpressions": each.collect::<Json>()})
}
