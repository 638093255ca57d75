//! Values that came through a variable of Flux or a parameter of an OpenShift Template. No edit may fix one in a file.

use serde_json::Value as Json;

use super::step::{Step, joined};
use crate::check::input::kustomize::Variables;
use crate::check::input::{Made, Manifest};
use crate::check::trace::{holders, is_broad};
use crate::expr::like::Part;
use crate::object::{as_text, entries, items};

/// Whether Flux fills any into it, or into an object that deploys it.
pub fn may_have_some(manifest: &Manifest) -> bool {
    let mut made = holders(manifest).chain([manifest]).filter_map(|it| it.made.as_deref());
    made.any(|it| matches!(it, Made::Kustomization(build) if build.variables != Variables::default()))
}

/// Whether one gave the value that a finding is `about`, or one that its steps copy. Neither value has nulls.
pub fn bear_on(about: &[Part], steps: &[Step], written: &Json, object: &Json) -> bool {
    let copied: Vec<String> = steps.iter().filter_map(Step::value).flat_map(scalars).collect();
    filled(written, object, &[]).into_iter().any(|(path, value)| {
        about.starts_with(&path)
            || (path.starts_with(about) && !is_broad(about))
            || scalars(value).iter().any(|it| copied.contains(it))
    })
}

fn filled<'a>(written: &Json, own: &'a Json, path: &[Part]) -> Vec<(Vec<Part>, &'a Json)> {
    if written.as_str().is_some_and(|it| it.contains("${")) && written != own {
        return vec![(path.to_vec(), own)];
    }
    let of_items = items(written).iter().zip(items(own)).enumerate();
    let of_items =
        of_items.flat_map(|(at, (written, own))| filled(written, own, &joined(path, Part::Index(at))));
    let of_entries = entries(own).flat_map(|(key, own)| {
        let path = joined(path, Part::Key(key.clone()));
        match written.get(key) {
            Some(written) => filled(written, own, &path),
            None if entries(written).any(|(key, _)| key.contains("${")) => vec![(path, own)],
            None => Vec::new(),
        }
    });
    of_items.chain(of_entries).collect()
}

fn scalars(json: &Json) -> Vec<String> {
    match json {
        Json::Array(all) => all.iter().flat_map(scalars).collect(),
        Json::Object(map) => map.values().flat_map(scalars).collect(),
        _ => vec![as_text(json)],
    }
}
