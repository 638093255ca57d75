//! The values that may have decided a field, by their looks. Only helm can tell which has.

use std::collections::HashMap;

use itertools::Itertools;
use serde_json::Value as Json;

use crate::check::trace::Question;
use crate::check::trace::value::{at, children, field, is_broad, is_scalar};
use crate::expr::like::Part;
use crate::object::{as_text, entries};

/// A longer text is only compared whole.
const MOST_CUTS: usize = 48;

/// Every value of a chart, which is known by its index here.
#[derive(Default)]
pub struct Suspects<'a> {
    pub all: Vec<(Vec<Part>, &'a Json)>,
    by_text: HashMap<String, Vec<usize>>,
    /// Under each ending of its key, in lower case: `podSecurityContext` is a `securitycontext` too.
    by_name: HashMap<String, Vec<usize>>,
    by_first_key: HashMap<&'a str, Vec<usize>>,
}

/// Charts leave a map's `enabled` out when they pass it on.
pub fn passed_on(map: &Json) -> impl Iterator<Item = (&String, &Json)> {
    entries(map).filter(|(key, it)| *key != "enabled" && !it.is_null())
}

impl<'a> Suspects<'a> {
    pub fn of(values: &'a Json) -> Self {
        let mut suspects = Self::default();
        suspects.add(&[], values);
        suspects
    }

    fn add(&mut self, path: &[Part], parent: &'a Json) {
        for (part, json) in children(parent) {
            let (path, index) = ([path, &[part]].concat(), self.all.len());
            let key = field(&path);
            for (at, _) in key.char_indices().filter(|(at, it)| *at == 0 || it.is_uppercase()) {
                self.by_name.entry(key[at..].to_lowercase()).or_default().push(index);
            }
            if let Some((first, _)) = passed_on(json).next() {
                self.by_first_key.entry(first).or_default().push(index);
            } else if json.is_string() || json.is_number() {
                self.by_text.entry(as_text(json)).or_default().push(index);
            }
            self.all.push((path.clone(), json));
            self.add(&path, json);
        }
    }

    /// Those whose key is like that of the field.
    pub fn named(&self, path: &[Part]) -> impl Iterator<Item = usize> {
        self.by_name.get(&field(path).to_lowercase()).into_iter().flatten().copied()
    }

    /// The likeliest first. `line` is the template's.
    pub fn of_question(&self, Question { manifest, path }: &Question, line: &str) -> Vec<usize> {
        let value = |index: &usize| self.all[*index].1;
        let mut found: Vec<usize> = Vec::new();
        match at(&manifest.json, path) {
            Some(own @ Json::Bool(_)) => {
                let words = line.split(|it: char| !it.is_alphanumeric()).map(str::to_lowercase);
                let mentioned =
                    words.filter(|it| it != "enabled").filter_map(|it| self.by_name.get(&it)).flatten();
                found.extend(
                    self.named(path)
                        .chain(mentioned.copied())
                        .filter(|it| as_text(value(it)) == as_text(own)),
                );
            }
            Some(own) if is_scalar(own) => {
                let text = as_text(own);
                found.extend(parts(&text).filter_map(|it| self.by_text.get(it)).flatten());
                found.extend(
                    self.named(path)
                        .filter(|it| value(it).is_boolean() || as_text(value(it)).contains("{{"))
                        .filter(|it| is_scalar(value(it))),
                );
                // `quote` makes text of it.
                found.retain(|it| !value(it).is_boolean() || as_text(value(it)) == text);
            }
            _ => {}
        }
        let is_decided_whole = at(&manifest.json, path).is_none_or(|it| !is_scalar(it));
        for way in (0..=path.len()).rev().map(|length| &path[..length]).filter(|_| is_decided_whole) {
            let own = at(&manifest.json, way);
            let is_empty =
                |it: &Json| it.is_null() || *it == "" || (!is_scalar(it) && children(it).next().is_none());
            let may_be = |it: &usize| if own.is_some() { !is_scalar(value(it)) } else { is_empty(value(it)) };
            found.extend(self.named(way).filter(|_| !is_broad(way)).filter(may_be));
            let Some(own) = own else { continue };
            let alike = entries(own).filter_map(|(key, _)| self.by_first_key.get(key.as_str())).flatten();
            found.extend(alike.filter(|it| is_within(value(it), own)));
        }
        found.into_iter().unique().collect()
    }
}

fn is_within(values: &Json, object: &Json) -> bool {
    passed_on(values).all(|(key, it)| {
        object
            .get(key)
            .is_some_and(|own| own == it || !is_scalar(it) || it.as_str().is_some_and(|it| it.contains("{{")))
    })
}

/// The text, and each stretch of it that does not start or end in a word or a number.
fn parts(text: &str) -> impl Iterator<Item = &str> {
    let tokens = regex::regex!(r"[0-9]+|\p{L}+|(?s).").find_iter(text).map(|it| it.start());
    let cuts = tokens.take(MOST_CUTS).chain([text.len()]).collect_vec();
    let stretches = cuts.into_iter().tuple_combinations().map(|(start, end)| &text[start..end]);
    stretches.filter(|it| it.contains(char::is_alphanumeric)).sorted_by_key(|it| std::cmp::Reverse(it.len()))
}
