//! The few objects that an edit of one is likely to bear on, found without a look at any rule.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::check::environment::Environment;
use crate::check::input::Manifest;
use crate::object::{children, kinds, word};

/// A word that more objects answer to says nothing of any of them.
const MOST: usize = 20;
/// What bears on its whole namespace answers to this.
const ALL: &str = "";

/// By a namespace and a word, the objects that answer to it. Those of `seen` count on from those of `manifests`.
pub struct Near<'a>(HashMap<(&'a str, &'a str), Vec<usize>>);

impl<'a> Near<'a> {
    pub fn new(environment: &'a Environment) -> Self {
        let mut index: HashMap<(&str, &str), Vec<usize>> = HashMap::new();
        for (at, manifest) in environment.manifests.iter().chain(&environment.seen).enumerate() {
            let (json, kind) = (&manifest.json, kinds::of(&manifest.json));
            let mut words: Vec<&str> = Vec::new();
            words.extend(["Namespace", "ResourceQuota", "LimitRange"].contains(&&*kind).then_some(ALL));
            let labels = kinds::template(&kind, json).map(|it| &it["metadata"]["labels"]);
            let handles = [
                &json["metadata"]["name"],
                &json["spec"]["selector"],
                &json["spec"]["scaleTargetRef"]["name"],
            ];
            handles.into_iter().chain(labels).for_each(|it| texts(it, &mut words));
            let namespace = namespace(manifest);
            for word in words {
                let all = index.entry((namespace, word)).or_default();
                all.extend((all.len() <= MOST && all.last() != Some(&at)).then_some(at));
            }
        }
        Self(index)
    }

    /// Those that it names, selects or is selected by, as it is or once it is `mended`.
    pub fn of(&self, manifest: &Manifest, mended: &Json) -> Vec<usize> {
        let (mut words, namespace) = (vec![ALL], namespace(manifest));
        [&*manifest.json, mended].into_iter().for_each(|it| texts(it, &mut words));
        let lists = words.into_iter().filter_map(|it| self.0.get(&(namespace, it)));
        let rarest = lists.filter(|it| it.len() <= MOST).sorted_by_key(|it| it.len());
        rarest.flatten().copied().unique().take(MOST).collect()
    }
}

fn namespace(manifest: &Manifest) -> &str {
    let key = if manifest.json["kind"] == "Namespace" { "name" } else { "namespace" };
    let own = Some(word(&manifest.json["metadata"][key])).filter(|it| !it.is_empty());
    own.or(manifest.namespace.as_deref()).unwrap_or("default")
}

fn texts<'a>(json: &'a Json, all: &mut Vec<&'a str>) {
    all.extend(json.as_str().filter(|it| !it.is_empty()));
    children(json).for_each(|it| texts(it, all));
}
