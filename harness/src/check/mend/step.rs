//! One change to a value, as in a JSON patch.

use serde_json::Value as Json;

use crate::check::path::at_mut;
use crate::expr::like::Part;

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    pub path: Vec<Part>,
    pub action: Action,
}

#[derive(Clone, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Action {
    /// A new key, or an item before the one that has the index.
    Add(Json),
    Replace(Json),
    Remove,
    /// An item from this path, or the value of a key of the same map.
    Move(Vec<Part>),
}

impl Step {
    pub fn value(&self) -> Option<&Json> {
        match &self.action {
            Action::Add(value) | Action::Replace(value) => Some(value),
            Action::Remove | Action::Move(_) => None,
        }
    }

    pub fn from(&self) -> Option<&[Part]> {
        if let Action::Move(from) = &self.action { Some(from) } else { None }
    }

    /// The same step, at other paths. `to` gets its own, and then the one that it moves from.
    pub fn rerouted(&self, mut to: impl FnMut(&[Part]) -> Option<Vec<Part>>) -> Option<Self> {
        let path = to(&self.path)?;
        let action = match &self.action {
            Action::Move(from) => Action::Move(to(from)?),
            other => other.clone(),
        };
        Some(Self { path, action })
    }

    /// None if the value has no such place.
    pub fn apply(&self, json: &mut Json) -> Option<()> {
        match &self.action {
            Action::Add(value) => put(json, &self.path, value.clone()),
            Action::Replace(value) => at_mut(json, &self.path).map(|it| *it = value.clone()),
            Action::Remove => take(json, &self.path).map(drop),
            Action::Move(from) => take(json, from).and_then(|value| put(json, &self.path, value)),
        }
    }
}

pub fn applied<'a>(json: &Json, steps: impl IntoIterator<Item = &'a Step>) -> Option<Json> {
    let mut json = json.clone();
    steps.into_iter().try_for_each(|it| it.apply(&mut json))?;
    Some(json)
}

pub fn at<'a>(json: &'a Json, path: &[Part]) -> Option<&'a Json> {
    path.iter().try_fold(json, |json, part| match part {
        Part::Key(key) => json.get(key),
        Part::Index(index) => json.get(index),
    })
}

pub fn joined(path: &[Part], last: Part) -> Vec<Part> {
    [path, &[last]].concat()
}

pub fn pointer(path: &[Part]) -> String {
    let token = |part: &Part| match part {
        Part::Key(key) => format!("/{}", key.replace('~', "~0").replace('/', "~1")),
        Part::Index(index) => format!("/{index}"),
    };
    path.iter().map(token).collect()
}

fn take(json: &mut Json, path: &[Part]) -> Option<Json> {
    let (last, parent) = path.split_last()?;
    match (at_mut(json, parent)?, last) {
        (Json::Object(map), Part::Key(key)) => map.shift_remove(key),
        (Json::Array(items), &Part::Index(index)) => (index < items.len()).then(|| items.remove(index)),
        _ => None,
    }
}

fn put(json: &mut Json, path: &[Part], value: Json) -> Option<()> {
    let (last, parent) = path.split_last()?;
    match (at_mut(json, parent)?, last) {
        (Json::Object(map), Part::Key(key)) => map.insert(key.clone(), value).is_none().then_some(()),
        (Json::Array(items), &Part::Index(index)) => {
            (index <= items.len()).then(|| items.insert(index, value))
        }
        _ => None,
    }
}

/// The `name` of each item on the way that has one.
pub fn item_names<'a>(json: &'a Json, path: &[Part]) -> Vec<&'a str> {
    let ends = path.iter().enumerate().filter(|(_, it)| matches!(it, Part::Index(_)));
    ends.filter_map(|(end, _)| at(json, &path[..=end])?["name"].as_str()).collect()
}
