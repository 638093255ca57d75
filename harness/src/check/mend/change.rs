//! A rule's patch as the fewest steps on the object that its author wrote.
//!
//! A patch is made from what rules see, so it may hold defaults, `isInit`, `pod` or the mask of a Secret.

use serde_json::Value as Json;

use super::differ;
use super::step::{Action, Step, applied, joined};
use crate::check::defaults::{filled, without_nulls};
use crate::check::input::Manifest;
use crate::check::path::at_mut;
use crate::check::{Found, path};
use crate::expr::like::{Part, decoded};
use crate::object::{children, entries, items, kinds};

/// Their paths are into the object without its nulls. There are none if the patch changes nothing, or writes a mask.
pub fn steps(found: &Found, manifest: &Manifest) -> Vec<Step> {
    let (kind, written) = (kinds::of(&manifest.json), without_nulls(&manifest.json));
    let mut mended = written.clone();
    found.patch.iter().for_each(|(path, value)| path::set(&mut mended, path, without_nulls(value)));
    if !mended.is_object() {
        return Vec::new();
    }
    drop_what_only_rules_see(&kind, &mut mended);
    let seen = |json: &Json| filled(&kind, json, manifest.namespace.as_deref());
    let wanted = seen(&mended);
    let does_as_well = |steps: &[Step]| applied(&written, steps).is_some_and(|it| seen(&it) == wanted);

    let mut steps = differ::steps(&written, &mended);
    for index in (0..steps.len()).rev() {
        // To remove `replicas: 1` is a change, although that is the default.
        let is_asked_for =
            found.patch.iter().any(|(path, value)| value.is_null() && *path == steps[index].path);
        let is_of_a_value = matches!(steps[index].action, Action::Replace(_))
            || (matches!(steps[index].path.last(), Some(Part::Key(_))) && steps[index].from().is_none());
        if is_of_a_value && !is_asked_for {
            let others = [&steps[..index], &steps[index + 1..]].concat();
            if does_as_well(&others) {
                steps = others;
                continue;
            }
        }
        for key in steps[index].value().map(|it| keys(it, &[])).unwrap_or_default() {
            let mut fewer = steps.clone();
            if let Action::Add(value) | Action::Replace(value) = &mut fewer[index].action
                && (Step { path: key, action: Action::Remove }).apply(value).is_some()
                && does_as_well(&fewer)
            {
                steps = fewer;
            }
        }
    }
    let sees_a_secret = kind == "Secret" || found.rule.looks_up.contains("Secret");
    if sees_a_secret && steps.iter().filter_map(Step::value).any(has_a_mask) { Vec::new() } else { steps }
}

fn drop_what_only_rules_see(kind: &str, object: &mut Json) {
    let Some(template) = kinds::template_mut(kind, object) else { return };
    for list in ["containers", "initContainers"] {
        let containers = at_mut(template, &[Part::Key("spec".into()), Part::Key(list.into())]);
        for container in containers.and_then(Json::as_array_mut).into_iter().flatten() {
            container.as_object_mut().map(|it| it.shift_remove("isInit"));
        }
    }
    object.as_object_mut().map(|it| it.shift_remove("pod"));
}

/// The path of each key in it, before those of the keys below.
fn keys(json: &Json, path: &[Part]) -> Vec<Vec<Part>> {
    let of_items =
        items(json).iter().enumerate().flat_map(|(at, it)| keys(it, &joined(path, Part::Index(at))));
    let of_entries = entries(json).flat_map(|(key, value)| {
        let own = joined(path, Part::Key(key.clone()));
        [vec![own.clone()], keys(value, &own)].concat()
    });
    of_items.chain(of_entries).collect()
}

/// A rule may have joined it to other text.
fn has_a_mask(json: &Json) -> bool {
    let is_mask = |bytes: &[u8]| {
        let mut words = bytes.split(|it| !it.is_ascii_alphanumeric());
        words.any(|it| it == b"x" || it == b"xx" || it.windows(3).any(|it| it == b"xxx"))
    };
    match json {
        Json::String(text) => is_mask(text.as_bytes()) || decoded(text).is_some_and(|it| is_mask(&it)),
        _ => children(json).any(has_a_mask),
    }
}
