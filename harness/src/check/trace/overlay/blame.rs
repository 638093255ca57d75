//! Who decided a value, by the replayed object. What kustomize really built has the last word.

use serde_json::Value as Json;

use super::node::{Content, Node};
use super::object::Object;
use super::patch::merge_key;
use crate::check::trace::site::Site;
use crate::check::trace::value::{at, child, field, is_broad, is_scalar};
use crate::check::without_nulls;
use crate::expr::like::Part;
use crate::object::as_text;

/// None if something that is not replayed has set it, such as a replacement.
pub fn blame(object: &mut Object, built: &Json, path: &[Part]) -> Option<Site> {
    let (mut node, mut real) = (&mut object.node, built);
    for (depth, part) in path.iter().enumerate() {
        let Some(inside) = child(real, part).filter(|it| !it.is_null()) else {
            return Some(absent(node, &path[depth..]));
        };
        let key = match part {
            Part::Key(key) => key.clone(),
            Part::Index(index) => position(node, field(&path[..depth]), *index, inside)?.to_string(),
        };
        (node, real) = (node.child(&key)?, inside);
    }
    let own = node.json();
    let is_same = own == without_nulls(at(built, path)?);
    if !is_scalar(real) {
        let changed = node.changed.clone().filter(|_| !is_broad(path));
        return Some(changed.unwrap_or(node.site.clone()).exact_if(is_same && is_of_one_hand(node)));
    }
    // A variable is filled in later, the name of another object grows with that, and a Secret's values are masked.
    let (own, real) = (as_text(&own), as_text(real));
    let is_name = field(path).to_lowercase().ends_with("name") && real.contains(&own);
    let is_from_it =
        own == real || own.contains("${") || own.contains("$(") || is_name || built["kind"] == "Secret";
    (is_from_it || node.site.is_beside(&object.own)).then(|| node.site.clone().exact_if(is_same))
}

/// At the patch that removed it, or else with whoever wrote the nearest part that is there.
fn absent(node: &mut Node, rest: &[Part]) -> Site {
    let key = field(&rest[..1]);
    match node.removed.iter().rfind(|it| it.0 == key) {
        Some((_, site)) => site.clone().exact_if(false),
        None => node
            .site
            .under(rest)
            .exact_if(node.child(key).is_none() && !matches!(node.open(), Content::Whole(_))),
    }
}

/// Of an item of the built list, in the replayed one.
fn position(list: &mut Node, field: &str, index: usize, item: &Json) -> Option<usize> {
    let Content::List(all) = list.open() else { return None };
    let key = merge_key(field, item).filter(|it| item.get(it).is_some());
    let fits = |it: &mut Node| key.is_none_or(|key| it.get(&[key]) == item[key]);
    if all.get_mut(index).is_some_and(fits) {
        return Some(index);
    }
    // The key itself may have been filled in or renamed.
    all.iter_mut().position(|it| key.is_some() && fits(it)).or((index < all.len()).then_some(index))
}

fn is_of_one_hand(node: &Node) -> bool {
    let is_own = |it: &Node| it.site.is_beside(&node.site) && is_of_one_hand(it);
    node.changed.is_none()
        && node.removed.is_empty()
        && match &node.content {
            Content::Whole(_) => true,
            Content::Map(map) => map.values().all(is_own),
            Content::List(all) => all.iter().all(is_own),
        }
}
