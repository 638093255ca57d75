//! The change that mends an object, as a unified diff.

use std::ops::Range;

use itertools::Itertools;
use serde_json::Value as Json;
use similar::TextDiff;

use super::yaml;
use crate::check::input::{MERGED, Manifest, Origin, Spot, Text, documents};

/// Against its file where that can be done, so that `git apply` takes it. Else against the object as it was read.
pub fn diff(found: &Manifest, mended: &Json) -> Option<String> {
    if *found.json == *mended || found.json["kind"] == "Secret" {
        return None;
    }
    in_file(found, mended).or_else(|| {
        let (old, new): (String, String) = (yaml(&found.json), yaml(mended));
        let name: String = format!("{} (as read)", found.file);
        Some(TextDiff::from_lines(&old, &new).unified_diff().header(&name, &name).to_string())
    })
}

fn in_file(found: &Manifest, mended: &Json) -> Option<String> {
    let Text { file, spot, .. } = found.text.as_ref().filter(|_| found.from == Origin::File)?;
    let mut editor: Editor = Editor { text: &file.text, edits: Vec::new() };
    editor.change(spot, &found.json, mended)?;
    let mut text: String = file.text.clone();
    for (range, new) in editor.edits.into_iter().sorted_by_key(|(range, _)| range.start).rev() {
        text.get(range.clone())?;
        text.replace_range(range, &if file.text.contains("\r\n") { new.replace('\n', "\r\n") } else { new });
    }
    // Aliases and odd layouts can make an edit mean something else.
    let [before, after] =
        [&file.text, &text].map(|it| documents(it.clone(), &Manifest::default(), None, &mut Vec::new()));
    let is_right = |(old, new): (&Manifest, &Manifest)| {
        *new.json == *if old.json == found.json { mended } else { &old.json }
    };
    (before.len() == after.len() && before.iter().zip(&after).all(is_right)).then_some(())?;

    let changes = TextDiff::from_lines(&file.text, &text);
    let line = |at: usize| file.text[..at].matches('\n').count();
    let is_secret = |shown: Range<usize>| {
        file.secret.iter().any(|it| line(it.start) < shown.end && shown.start <= line(it.end))
    };
    let is_safe =
        |context: &usize| !changes.grouped_ops(*context).iter().flatten().any(|it| is_secret(it.old_range()));
    let context: usize = [3, 1].into_iter().find(is_safe)?;
    let [old, new] = ["a", "b"].map(|side| format!("{side}/{}", found.file.trim_start_matches('/')));
    Some(changes.unified_diff().context_radius(context).header(&old, &new).to_string())
}

struct Editor<'a> {
    text: &'a str,
    edits: Vec<(Range<usize>, String)>,
}

impl Editor<'_> {
    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |it| it + 1)
    }

    /// The end of the value's last line, before the line feed.
    fn end(&self, spot: &Spot) -> usize {
        let last: usize = self.text[..spot.value.end].trim_end().len();
        self.text[last..].find(['\r', '\n']).map_or(self.text.len(), |it| last + it)
    }

    /// In block style, for a place whose column is that of `at`.
    fn block(&self, json: &Json, at: usize) -> String {
        yaml(json).lines().join(&format!("\n{}", " ".repeat(at - self.line_start(at))))
    }

    /// None if the value cannot be changed in place.
    fn change(&mut self, spot: &Spot, old: &Json, new: &Json) -> Option<()> {
        let known: usize = self.edits.len();
        let inside: Option<()> = match (old, new) {
            _ if old == new => Some(()),
            _ if spot.start == MERGED => return None,
            (Json::Object(old), Json::Object(new)) if spot.is_block && !new.is_empty() => {
                self.map(spot, old, new)
            }
            (Json::Object(old), Json::Object(new)) if old.keys().eq(new.keys()) => spot
                .children
                .iter()
                .zip(old.values().zip(new.values()))
                .try_for_each(|(it, (old, new))| self.change(it, old, new)),
            (Json::Array(old), Json::Array(new))
                if old.len() == new.len() && !new.iter().all(|it| old.contains(it)) =>
            {
                spot.children
                    .iter()
                    .zip(old.iter().zip(new))
                    .try_for_each(|(it, (old, new))| self.change(it, old, new))
            }
            (Json::Array(old), Json::Array(new)) if spot.is_block && !new.is_empty() => {
                self.list(spot, old, new)
            }
            _ => None,
        };
        inside.or_else(|| {
            self.edits.truncate(known);
            let is_inline: bool = !spot.is_block
                && !old.is_null()
                && !self.text[..spot.value.start].trim_end().ends_with(['|', '>']);
            is_inline.then(|| {
                self.edits.push((spot.value.clone(), flow(new, self.text.trim_start().starts_with('{'))))
            })
        })
    }

    /// Removes and adds whole items. One that only moves keeps its own text.
    fn list(&mut self, spot: &Spot, old: &[Json], new: &[Json]) -> Option<()> {
        let dash = |item: &Spot| self.text[..item.start].trim_end().strip_suffix('-').map(str::len);
        let lines: Vec<Range<usize>> =
            spot.children.iter().map(|it| Some(dash(it)?..self.end(it))).collect::<Option<_>>()?;
        let first: usize = lines.first()?.start;
        let mut left: Vec<usize> = (0..old.len()).collect();
        let mut item =
            |json: &Json| match left.iter().position(|&at| old[at] == *json).map(|it| left.remove(it)) {
                // With the comments above it.
                Some(at @ 1..) => self.text[lines[at - 1].end..lines[at].end].trim_start().replace('\r', ""),
                Some(at) => self.text[lines[at].clone()].replace('\r', ""),
                None => self.block(&Json::from(vec![json.clone()]), first),
            };
        let indent: String = " ".repeat(first - self.line_start(first));
        let text: String = new.iter().map(&mut item).join(&format!("\n{indent}"));
        self.edits.push((first..lines.last()?.end, text));
        Some(())
    }

    fn map(
        &mut self,
        spot: &Spot,
        old: &serde_json::Map<String, Json>,
        new: &serde_json::Map<String, Json>,
    ) -> Option<()> {
        let first: &Spot = spot.children.iter().filter(|it| it.start != MERGED).min_by_key(|it| it.start)?;
        for ((key, value), own) in old.iter().zip(&spot.children) {
            if new.get(key).is_some_and(|new| self.change(own, value, new).is_some()) {
                continue;
            }
            let start: usize = Some(own.start).filter(|it| *it != MERGED)?;
            self.edits.push(match new.get(key) {
                Some(new) => (start..self.end(own), self.block(&serde_json::json!({key: new}), start)),
                None if self.text[self.line_start(start)..start].trim().is_empty() => (
                    self.text[..self.line_start(start)].trim_end_matches(['\r', '\n']).len()..self.end(own),
                    String::new(),
                ),
                None => return None,
            });
        }
        let added: Json = new
            .iter()
            .filter(|(key, _)| !old.contains_key(*key))
            .map(|(key, it)| (key, it.clone()))
            .collect();
        if added != serde_json::json!({}) {
            // After the first plain value, such as a name, where the reader can tell whose it is.
            let after = spot.children.iter().find(|it| it.start != MERGED && !it.is_block).unwrap_or(spot);
            let indent: String = " ".repeat(first.start - self.line_start(first.start));
            let end: usize = self.end(after);
            self.edits.push((end..end, format!("\n{indent}{}", self.block(&added, first.start))));
        }
        Some(())
    }
}

fn flow(json: &Json, is_json: bool) -> String {
    let text = |text: &str| {
        let is_plain: bool = text.starts_with(char::is_alphanumeric)
            && text.chars().all(|c| c.is_alphanumeric() || "-_./".contains(c));
        if is_plain && !is_json && crate::spec::typed(text).is_string() {
            text.to_owned()
        } else {
            Json::from(text).to_string()
        }
    };
    match json {
        Json::String(own) => text(own),
        Json::Array(items) => format!("[{}]", items.iter().map(|it| flow(it, is_json)).join(", ")),
        Json::Object(map) => format!(
            "{{{}}}",
            map.iter().map(|(key, it)| format!("{}: {}", text(key), flow(it, is_json))).join(", ")
        ),
        scalar => scalar.to_string(),
    }
}
