//! Strategic merge patches and JSON patches, as kustomize applies them.

use serde_json::Value as Json;

use super::node::{Content, Node};
use crate::check::trace::site::Site;
use crate::object::{entries, items, listed, word};

/// That by which the items of a built-in kind's list are merged. Any other list is replaced.
pub fn merge_key(field: &str, item: &Json) -> Option<&'static str> {
    const BY_NAME: &str = "containers initContainers ephemeralContainers env volumes imagePullSecrets secrets \
                           webhooks schedulingGates resourceClaims claims";
    match field {
        "ports" if item.get("containerPort").is_some() => Some("containerPort"),
        "ports" => Some("port"),
        "volumeMounts" => Some("mountPath"),
        "volumeDevices" => Some("devicePath"),
        "hostAliases" => Some("ip"),
        "topologySpreadConstraints" => Some("topologyKey"),
        "ownerReferences" => Some("uid"),
        _ => listed(BY_NAME, field).then_some("name"),
    }
}

/// Whether it has changed anything. `kind` is empty for a custom one, of which kustomize has no schema.
pub fn merge(node: &mut Node, patch: &Json, site: &Site, field: &str, kind: &str) -> bool {
    let replaces = |it: &Json| it["$patch"] == "replace";
    let key = items(patch).first().and_then(|it| merge_key(field, it));
    // Of the lists whose items have a `port`, only a Service's has a key.
    let key = key.filter(|it| !kind.is_empty() && (*it != "port" || kind == "Service"));
    let (mut is_changed, mut removed) = (false, Vec::new());
    match (node.open(), key) {
        (Content::Map(map), _) if patch.is_object() && !replaces(patch) => {
            for (key, value) in entries(patch).filter(|(key, _)| !key.starts_with('$')) {
                if value.is_null() || value["$patch"] == "delete" {
                    is_changed |= map.shift_remove(key).is_some();
                    removed.push((key.clone(), site.key(key)));
                } else if let Some(own) = map.get_mut(key) {
                    is_changed |= merge(own, value, &site.key(key), key, kind);
                } else {
                    map.insert(key.clone(), brought(value, site.key(key)));
                    is_changed = true;
                }
            }
        }
        (Content::List(all), Some(key))
            if !items(patch).iter().any(|it| replaces(it) && it.get(key).is_none()) =>
        {
            // kustomize puts the patch's items first.
            let mut first: Vec<Node> = Vec::new();
            for (index, item) in items(patch).iter().filter(|it| !it.is_null()).enumerate() {
                let own = all.iter_mut().position(|it| it.get(&[key]) == item[key]).map(|at| all.remove(at));
                if item["$patch"] == "delete" {
                    is_changed |= own.is_some();
                    removed.push((String::new(), site.item(index)));
                } else if let Some(mut own) = own {
                    is_changed |= merge(&mut own, item, &site.item(index), "", kind);
                    first.push(own);
                } else {
                    first.push(brought(item, site.item(index)));
                    is_changed = true;
                }
            }
            all.splice(..0, first);
        }
        _ => {
            let new = brought(patch, site.clone());
            return std::mem::replace(node, new).json() != node.json();
        }
    }
    node.removed.extend(removed);
    if is_changed {
        node.changed = Some(site.clone());
    }
    is_changed
}

/// Without its directives.
fn brought(value: &Json, site: Site) -> Node {
    let mut node = Node::new(value, site);
    if value.get("$patch").is_some() || items(value).iter().any(|it| it.get("$patch").is_some()) {
        match node.open() {
            Content::Map(map) => _ = map.shift_remove("$patch"),
            Content::List(all) => all.retain_mut(|it| it.child("$patch").is_none()),
            Content::Whole(_) => {}
        }
    }
    node
}

/// One operation of a JSON patch.
pub fn operate(root: &mut Node, operation: &Json, site: &Site) -> Option<()> {
    let pointer = |key: &str| -> Vec<String> {
        word(&operation[key]).split('/').skip(1).map(|it| it.replace("~1", "/").replace("~0", "~")).collect()
    };
    let (path, verb) = (pointer("path"), word(&operation["op"]));
    let value = match verb {
        "add" | "replace" => Node::new(&operation["value"], site.key("value")),
        "copy" => Node::new(&root.get(&pointer("from")), site.clone().exact_if(false)),
        "move" => Node::new(&remove(root, &pointer("from"), site)?.json(), site.clone().exact_if(false)),
        "remove" => return remove(root, &path, site).map(drop),
        _ => return None,
    };
    let (last, parent) = path.split_last()?;
    if root.get(&path) != value.json() {
        root.touch(parent, site);
    }
    match root.at(parent)?.open() {
        Content::Map(map) => _ = map.insert(last.clone(), value),
        Content::List(all) if verb == "replace" => *all.get_mut(last.parse::<usize>().ok()?)? = value,
        Content::List(all) => all.insert(last.parse().unwrap_or(usize::MAX).min(all.len()), value),
        Content::Whole(_) => {}
    }
    Some(())
}

fn remove(root: &mut Node, path: &[String], site: &Site) -> Option<Node> {
    let (last, parent) = path.split_last()?;
    root.touch(parent, site);
    let parent = root.at(parent)?;
    let (key, node) = match parent.open() {
        Content::Map(map) => (last.clone(), map.shift_remove(last)?),
        Content::List(all) => (String::new(), all.remove(last.parse().ok().filter(|at| *at < all.len())?)),
        Content::Whole(_) => return None,
    };
    parent.removed.push((key, site.clone()));
    Some(node)
}
