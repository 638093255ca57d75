//! Values by their paths, which do not count the nulls of a list.

use serde_json::Value as Json;

use crate::expr::like::Part;
use crate::object::{entries, items};

/// None for a null too.
pub fn at<'a>(json: &'a Json, path: &[Part]) -> Option<&'a Json> {
    path.iter().try_fold(json, child).filter(|it| !it.is_null())
}

pub fn child<'a>(json: &'a Json, part: &Part) -> Option<&'a Json> {
    match part {
        Part::Key(key) => json.get(key),
        Part::Index(index) => items(json).iter().filter(|it| !it.is_null()).nth(*index),
    }
}

pub fn children(json: &Json) -> impl Iterator<Item = (Part, &Json)> {
    let listed = items(json).iter().filter(|it| !it.is_null()).enumerate();
    entries(json)
        .map(|(key, it)| (Part::Key(key.clone()), it))
        .chain(listed.map(|(at, it)| (Part::Index(at), it)))
}

/// How many parts of the path it has. A key with a null counts.
pub fn depth(json: &Json, path: &[Part]) -> usize {
    let steps = path.iter().scan(json, |json, part| child(json, part).map(|it| *json = it));
    steps.count()
}

pub fn is_scalar(json: &Json) -> bool {
    !json.is_object() && !json.is_array()
}

/// The last part, or nothing if that is an index.
pub fn field(path: &[Part]) -> &str {
    if let Some(Part::Key(key)) = path.last() { key } else { "" }
}

/// An object, a pod or a container has so much in it that a change to it says nothing about a finding's cause.
pub fn is_broad(path: &[Part]) -> bool {
    let list = if let [list @ .., Part::Index(_)] = path { list } else { path };
    ["containers", "initContainers"].contains(&field(list))
        || ["spec", "template", "jobTemplate", "metadata"].contains(&field(path))
        || path.is_empty()
}
