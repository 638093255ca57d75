//! A template's outline, by its indentation. It is no YAML until it is rendered.

use std::collections::HashMap;

use itertools::Itertools;
use regex::regex;
use serde_json::Value as Json;

use crate::check::trace::value::{child, is_scalar};
use crate::expr::like::Part;
use crate::object::{self, as_text};

/// Stands for a `{{ }}`.
const ACTION: char = '\0';

pub struct Template {
    lines: Vec<String>,
    entries: Vec<Entry>,
    /// The index of each document's entry, by its object's name if that is written out.
    documents: HashMap<Option<String>, Vec<usize>>,
}

/// A document, an item of a list, or a key. Both branches of an `if` are there.
#[derive(Default)]
struct Entry {
    line: usize,
    key: Option<String>,
    value: String,
    children: Vec<usize>,
}

impl Template {
    pub fn new(text: &str) -> Self {
        let action = regex!(r"(?s)\{\{-?\s*/\*.*?\*/\s*-?\}\}|\{\{.*?\}\}");
        let plain = action.replace_all(text, |it: &regex::Captures| {
            let sign = if regex!(r"^\{\{-?\s*/\*").is_match(&it[0]) { "" } else { "\0" };
            sign.to_owned() + &"\n".repeat(it[0].matches('\n').count())
        });
        let (mut entries, mut roots): (Vec<Entry>, Vec<usize>) = Default::default();
        // Each entry that may get more children, with its rank: twice its column, and one more for a dash.
        let mut open: Vec<(usize, usize)> = Vec::new();
        for (line, text) in (1..).zip(plain.lines()) {
            let form =
                regex!(r#"^\x00*( *)((?:- +|-$)*)\x00*(?:["']?([^\s"'#][^"']*?)["']?:(?:\s+|\x00|$))?(.*)"#);
            let Some(parts) = form.captures(text).filter(|_| !text.trim().is_empty()) else { continue };
            if text.trim_start_matches(ACTION).starts_with("---") {
                open.clear();
                continue;
            }
            if parts[4].starts_with('#') && parts.get(3).is_none() && parts[2].is_empty() {
                continue;
            }
            if open.is_empty() {
                roots.push(entries.len());
                open.push((0, entries.len()));
                entries.push(Entry { line, ..Entry::default() });
            }
            let value = parts[4].split(" #").next().unwrap_or_default().trim().trim_matches(['"', '\'']);
            let dashes = parts[2].match_indices('-').map(|(at, _)| (2 * (parts[1].len() + at) + 2, None));
            let key = parts
                .get(3)
                .map(|it| (2 * (parts[1].len() + parts[2].len()) + 1, Some(it.as_str().to_owned())));
            for (rank, key) in dashes.chain(key) {
                open.truncate(open.partition_point(|it| it.0 < rank));
                let (index, parent) = (entries.len(), open[open.len() - 1].1);
                if open.len() == 1 && entries[parent].children.is_empty() {
                    entries[parent].line = line;
                }
                entries[parent].children.push(index);
                open.push((rank, index));
                entries.push(Entry { line, key, value: value.to_owned(), children: Vec::new() });
            }
        }
        let mut template =
            Self { lines: text.lines().map(str::to_owned).collect(), entries, documents: HashMap::new() };
        let name = |root: usize| {
            let name = template
                .keyed(root, "metadata")
                .flat_map(|it| template.keyed(it, "name"))
                .exactly_one()
                .ok()?;
            Some(template.entries[name].value.clone()).filter(|it| !it.contains(ACTION) && !it.is_empty())
        };
        template.documents = roots.into_iter().map(|it| (name(it), it)).into_group_map();
        template
    }

    fn keyed(&self, parent: usize, key: &str) -> impl Iterator<Item = usize> {
        self.entries[parent]
            .children
            .iter()
            .copied()
            .filter(move |it| self.entries[*it].key.as_deref() == Some(key))
    }

    /// The line of the field or of the nearest that is written, with its text.
    pub fn line(&self, object: &Json, path: &[Part]) -> Option<(usize, &str)> {
        let roots =
            [Some(object::name(object)), None].into_iter().filter_map(|it| self.documents.get(&it)).flatten();
        let kind = |root: usize| self.keyed(root, "kind").map(|it| self.likeness(it, &object["kind"])).max();
        let mut entry =
            *roots.rev().max_by_key(|it| (kind(**it).unwrap_or(0), self.likeness(**it, object)))?;
        let mut json = object;
        for part in path {
            json = child(json, part).unwrap_or(&Json::Null);
            let inside = self.entries[entry].children.iter().copied();
            let best = match part {
                Part::Key(key) => {
                    let made = inside.filter(|it| {
                        self.entries[*it].key.as_ref().is_some_and(|own| {
                            own == key
                                || (!json.is_null() && own.contains(char::is_alphanumeric) && fits(own, key))
                        })
                    });
                    made.rev().max_by_key(|it| self.likeness(*it, json))
                }
                Part::Index(index) => {
                    let items =
                        inside.filter(|it| self.entries[*it].key.is_none() && !json.is_null()).enumerate();
                    let rated = items.map(|(at, it)| {
                        (self.likeness(it, json), std::cmp::Reverse(at.abs_diff(*index)), it)
                    });
                    // One that contradicts it is another item, and this one is made elsewhere.
                    rated.filter(|it| !self.contradicts(it.2, json)).max().map(|it| it.2)
                }
            };
            let Some(best) = best else { break };
            entry = best;
        }
        let line = self.entries[entry].line;
        Some((line, self.lines.get(line - 1)?))
    }

    fn contradicts(&self, item: usize, json: &Json) -> bool {
        let names = self.keyed(item, "name").map(|it| self.likeness(it, &json["name"])).max();
        let is_plain = self.entries[item].children.is_empty();
        names.is_some_and(|it| it < 0) || (is_plain && self.likeness(item, json) < 0)
    }

    /// What is written out and equal counts most, and what differs counts against it.
    fn likeness(&self, entry: usize, json: &Json) -> isize {
        let Entry { value, children, .. } = &self.entries[entry];
        if json.is_null() {
            return 0;
        }
        if is_scalar(json) {
            return match as_text(json) {
                _ if value.is_empty() || value.starts_with(['|', '>']) => 1,
                text if *value == text => 4,
                text if fits(value, &text) => 1 + isize::from(value.len() > 1),
                _ => -4,
            };
        }
        let of = |it: &usize| match &self.entries[*it].key {
            Some(key) => json.get(key).map_or(0, |own| self.likeness(*it, own)),
            None => json.get(0).map_or(0, |own| self.likeness(*it, own).max(0)),
        };
        1 + children.iter().map(of).sum::<isize>()
    }
}

/// Whether its actions could make the text of it.
fn fits(written: &str, text: &str) -> bool {
    let Some((first, rest)) = written.split_once(ACTION) else { return written == text };
    // Between two actions may be a branch that was not taken.
    text.strip_prefix(first).is_some_and(|it| it.ends_with(rest.rsplit(ACTION).next().unwrap_or(rest)))
}
