//! Values that are changed so that each can be told in what helm renders.

use std::collections::HashMap;

use regex::regex;
use serde_json::{Value as Json, json};

use super::layers::Layers;
use super::suspects::{Suspects, passed_on};
use crate::check::path;
use crate::check::trace::Question;
use crate::check::trace::value::{at, depth, is_scalar};
use crate::check::without_nulls;
use crate::expr::like::Part;
use crate::object::{as_text, entries, items};

/// A chart may count up to a number, so those that stand in for one are small.
const FIRST_NUMBER: usize = 211;

/// The value that decides a field.
pub struct Decider {
    pub path: Vec<Part>,
    /// The field gets just that value.
    pub is_exact: bool,
}

pub struct Marks<'a> {
    suspects: &'a Suspects<'a>,
    /// What stands in for each suspect that is a scalar.
    scalars: HashMap<usize, Json>,
    numbers: HashMap<String, usize>,
    /// All that the chart is to be given.
    pub values: Json,
}

fn mark(index: usize) -> String {
    format!("klm{index}x")
}

fn marked(text: &str) -> impl Iterator<Item = usize> {
    regex!(r"(?i)klm([0-9]+)x").captures_iter(text).filter_map(|it| it[1].parse().ok())
}

pub fn unmarked(text: &str) -> String {
    regex!(r"-?klm[0-9]+x").replace_all(text, "").into_owned()
}

/// What the chart is given, with these values changed.
pub fn given_with(layers: &Layers, changes: impl IntoIterator<Item = (Vec<Part>, Json)>) -> Json {
    let mut values = layers.given.clone();
    for (path, value) in changes {
        // A list is replaced whole.
        let list = path.iter().position(|it| matches!(it, Part::Index(_))).map(|end| &path[..end]);
        if let Some(list) = list.filter(|it| at(&values, it).is_none()) {
            path::set(&mut values, list, at(&layers.merged, list).map(without_nulls).unwrap_or_default());
        }
        path::set(&mut values, &path, value);
    }
    values
}

impl<'a> Marks<'a> {
    /// `taken` says whether a field that is asked about has this number in it already.
    pub fn new(
        suspects: &'a Suspects,
        chosen: &[usize],
        layers: &Layers,
        taken: impl Fn(&str) -> bool,
    ) -> Self {
        let (mut scalars, mut numbers) = (HashMap::new(), HashMap::new());
        let mut free = (FIRST_NUMBER..).filter(|it| !taken(&it.to_string()));
        let changes = chosen.iter().map(|&index| {
            let ((path, value), mark) = (&suspects.all[index], mark(index));
            let under = |part: Part| [&path[..], &[part]].concat();
            let new: Json = match value {
                Json::Object(_) => return (under(Part::Key(mark)), "x".into()),
                Json::Array(all) if all.first().is_some_and(is_scalar) => {
                    return (under(Part::Index(usize::MAX)), mark.into());
                }
                Json::Array(_) => return (under(Part::Index(usize::MAX)), json!({"name": mark})),
                Json::Number(_) => {
                    let number = free.next().unwrap_or_default();
                    numbers.insert(number.to_string(), index);
                    number.into()
                }
                // A version stays one.
                Json::String(text) if !text.is_empty() => format!("{text}-{mark}").into(),
                _ => mark.into(),
            };
            scalars.insert(index, new.clone());
            (path.clone(), new)
        });
        let values = given_with(layers, changes);
        Self { suspects, scalars, numbers, values }
    }

    /// By the same object as it is rendered with the marks.
    pub fn decider(&self, question: &Question, rendered: &Json, merged: &Json) -> Option<Decider> {
        let Question { manifest, path } = question;
        if at(&manifest.json, path).is_some_and(is_scalar) {
            let text = as_text(at(rendered, path).filter(|it| is_scalar(it))?);
            let numbers =
                regex!("[0-9]+").find_iter(&text).filter_map(|it| self.numbers.get(it.as_str()).copied());
            // Of an image's parts, findings are about the tag.
            let index = marked(&text).last().or(numbers.last())?;
            let (own, value) = self.suspects.all.get(index)?;
            let is_exact = as_text(self.scalars.get(&index)?) == text && !as_text(value).contains("{{");
            return Some(Decider { path: own.clone(), is_exact });
        }
        (0..=path.len()).rev().find_map(|length| {
            let (way, rest) = path.split_at(length);
            let there = at(rendered, way)?;
            let is_last = rest.is_empty() || (rest.len() == 1 && at(&manifest.json, path).is_none());
            let listed = items(there).iter().filter(|_| is_last).map(|it| it.get("name").unwrap_or(it));
            let texts =
                listed.chain([there]).filter_map(Json::as_str).chain(entries(there).map(|it| it.0.as_str()));
            let found = texts
                .filter(|it| it.starts_with("klm"))
                .flat_map(marked)
                .filter_map(|it| self.suspects.all.get(it));
            let fitting = found.filter(|(_, value)| {
                is_scalar(value) == is_scalar(there) && value.is_array() == there.is_array()
            });
            fitting
                .filter_map(|(own, _)| passed_through(question, [own, rest].concat(), rest.len(), merged))
                .max_by_key(|it| it.is_exact)
        })
    }
}

/// The last `shared` parts of the field's path are in a map that the chart passes on. The template may add to that.
fn passed_through(
    Question { manifest, path }: &Question,
    own: Vec<Part>,
    shared: usize,
    merged: &Json,
) -> Option<Decider> {
    let (field, value) = (at(&manifest.json, path), at(merged, &own).map(without_nulls));
    let lacks = |json: &Json, path: &[Part]| (path.len() - depth(json, path)).min(shared);
    let is_whole = match (field, &value) {
        (Some(field), Some(value)) => {
            passed_on(field).all(|(key, _)| value.get(key).is_some())
                && items(field).len() == items(value).len()
        }
        (Some(_), None) => false,
        (None, _) => {
            lacks(merged, &own) <= lacks(&manifest.json, path)
                || at(&manifest.json, &path[..path.len() - shared]).is_none()
        }
    };
    let is_exact = field.is_none_or(|it| Some(without_nulls(it)) == value);
    is_whole.then_some(Decider { path: own, is_exact })
}
