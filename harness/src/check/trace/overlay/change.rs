//! One thing that a kustomization does to an object.

use serde_json::Value as Json;

use super::node::{Content, Node};
use super::object::{Object, Target, is_namespaced};
use super::patch::{merge, operate};
use crate::check::trace::site::Site;
use crate::object::{entries, items, kinds, listed, word};

pub struct Change {
    /// None if it is for all.
    pub target: Option<Target>,
    pub action: Action,
    pub json: Json,
    pub site: Site,
}

pub enum Action {
    /// A map is merged, and a list has operations.
    Patch {
        renames: bool,
    },
    Namespace,
    Prefix,
    Suffix,
    /// `labels` or `annotations`.
    Metadata(&'static str),
    Replicas,
    Image,
    /// Each key of its data, with its text and its place.
    Generate(Vec<(String, Json, Site)>),
}

impl Change {
    pub fn apply(&self, object: &mut Object) {
        if self.target.as_ref().is_some_and(|it| !it.fits(object)) {
            return;
        }
        let Self { json, site, .. } = self;
        let (name, kind) = (object.name().0.clone(), object.kind.as_str());
        // What these set, they set in other objects too, so no edit of it is one of this object alone.
        let shared = |value: Json| Node::new(&value, site.clone().exact_if(false));
        let is_renamed = !listed("CustomResourceDefinition APIService Namespace", kind);
        let node = &mut object.node;
        match &self.action {
            Action::Patch { .. } if json.is_array() => {
                items(json).iter().enumerate().for_each(|(at, it)| _ = operate(node, it, &site.item(at)));
            }
            Action::Patch { renames } => {
                let mut patch = json.clone();
                if let Some(map) = patch.as_object_mut() {
                    map.retain(|key, _| key != "apiVersion" && key != "kind");
                }
                if let Some(map) = patch.get_mut("metadata").and_then(Json::as_object_mut) {
                    map.retain(|key, _| key != "namespace" && (key != "name" || *renames));
                }
                merge(
                    node,
                    &patch,
                    site,
                    "",
                    if kinds::is_built_in(&object.api_version) { kind } else { "" },
                );
            }
            Action::Namespace if kind == "Namespace" => node.put(&["metadata", "name"], shared(json.clone())),
            Action::Namespace if is_namespaced(kind) => {
                node.put(&["metadata", "namespace"], shared(json.clone()))
            }
            Action::Prefix | Action::Suffix if is_renamed => {
                let is_prefix = matches!(self.action, Action::Prefix);
                let name = if is_prefix { word(json).to_owned() + &name } else { name + word(json) };
                if let Some(own) = node.at(&["metadata", "name"]) {
                    *own = Node::new(&name.into(), own.site.clone().exact_if(false));
                }
            }
            Action::Namespace | Action::Prefix | Action::Suffix => {}
            Action::Metadata(field) => {
                for (key, value) in entries(json) {
                    node.put(&["metadata", field, key], Node::new(value, site.key(key).exact_if(false)));
                }
            }
            Action::Replicas => {
                if listed("Deployment ReplicaSet ReplicationController StatefulSet", kind)
                    && object.names.iter().any(|it| json["name"] == it.0)
                {
                    node.put(&["spec", "replicas"], Node::new(&json["count"], site.key("count")));
                }
            }
            Action::Image => images(node, false).into_iter().for_each(|it| self.set_image(it)),
            Action::Generate(data) => {
                if json["behavior"] == "replace" {
                    node.put(&["data"], shared(serde_json::json!({})));
                }
                data.iter()
                    .for_each(|(key, text, site)| node.put(&["data", key], Node::new(text, site.clone())));
            }
        }
        object.note_name();
    }

    /// Of the only object or image that it may be for.
    pub fn only_name(&self) -> Option<&str> {
        match self.action {
            Action::Replicas | Action::Image => Some(word(&self.json["name"])),
            _ => self.target.as_ref()?.only_name(),
        }
    }

    fn set_image(&self, image: &mut Node) {
        let old = image.json();
        let (own, version) = name_and_version(word(&old));
        let given = |key: &str| self.json.get(key).map(crate::object::as_text).filter(|it| !it.is_empty());
        if self.json["name"] != own {
            return;
        }
        let ends = [(":", "newTag"), ("@", "digest")].into_iter();
        let end: String = ends.filter_map(|(sign, key)| Some(format!("{sign}{}", given(key)?))).collect();
        let name = given("newName").unwrap_or(own.into());
        let new =
            name + if end.is_empty() { version } else { &end } + &given("tagSuffix").unwrap_or_default();
        if let Some(key) =
            ["digest", "newTag", "tagSuffix", "newName"].into_iter().find(|it| given(it).is_some())
        {
            *image = Node::new(&new.into(), self.site.key(key).exact_if(false));
        }
    }
}

/// Of each list of containers, wherever it is.
pub fn images(node: &mut Node, is_of_containers: bool) -> Vec<&mut Node> {
    match node.open() {
        Content::List(all) => all.iter_mut().flat_map(|it| images(it, is_of_containers)).collect(),
        Content::Map(map) => match is_of_containers {
            true => map.get_mut("image").into_iter().collect(),
            false => map
                .iter_mut()
                .flat_map(|(key, it)| images(it, listed("containers initContainers", key)))
                .collect(),
        },
        Content::Whole(_) => Vec::new(),
    }
}

pub fn name_and_version(image: &str) -> (&str, &str) {
    image.split_at(regex::regex!(r"(:[^:/@]*)?(@.*)?$").find(image).map_or(image.len(), |it| it.start()))
}
