//! What a report may say of an edit: nothing of the user's that could be a secret.

use std::collections::HashSet;

use itertools::Itertools;
use regex::regex;
use serde_json::Value as Json;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::draft::Draft;
use super::files::Files;
use super::plan::Plan;
use super::step::{Action, Step, pointer};
use crate::check::input::Literals;
use crate::check::{Found, path};
use crate::expr::Value;
use crate::expr::like::Part;
use crate::model::{Cursor, Edit, Finding, Operation, Replacement, Safety};
use crate::object::{entries, items, listed};

/// No value under these keys is shown.
const PRIVATE: &str = "env data stringData binaryData";
/// Under these, a number is as private as text.
const WORDS: &str = "args command annotations";

/// The words of a rule and of its finding. A value that is among them tells nothing new.
pub struct Public(String);

impl Public {
    pub fn of(Found { rule, finding, .. }: &Found) -> Self {
        let constants = rule.patch.iter().filter_map(|(_, it)| it.fill(&mut |_| Ok(Value::from(""))).ok());
        let constants = constants.chain(rule.vars.values().cloned()).map(|it| it.to_string());
        let sources = rule.patch.iter().flat_map(|(_, it)| it.texts()).map(|it| it.value.source());
        let sources = sources.chain(rule.defined.iter().map(|(_, it)| it.value.text()));
        Self(sources.chain([&*finding.message, &finding.fix]).map(str::to_owned).chain(constants).join("\n"))
    }

    pub fn edit(&self, draft: &Draft, steps: &[Step], files: &Files, safety: Safety) -> Edit {
        // A file of values has its own names for `env` and the like, so the steps on the object tell what is private.
        let is_shown = steps.iter().map(|it| self.shows(it)).collect_vec();
        let changes = draft.steps.iter().zip(&is_shown).map(|((site, step), is_shown)| Operation {
            file: files.shown(*site).to_owned(),
            line: files.root(*site).line,
            op: step.action.to_string(),
            from: step.from().map(pointer),
            path: pointer(&step.path),
            value: step.value().filter(|_| *is_shown).cloned(),
        });
        let replacements = is_shown.iter().all(|it| *it).then(|| replacements(draft, files)).flatten();
        Edit { safety, changes: changes.collect(), replacements: replacements.unwrap_or_default() }
    }

    /// The plan in words, for a person who carries it out.
    pub fn by_hand(&self, finding: &Finding, plan: &Plan, hidden: &Literals) -> String {
        let change = plan.steps.iter().map(|it| self.describe(it, plan.is_borrowed)).join("; ");
        hidden.hide(&format!("{}: {} [{}]: {change}", finding.place(), finding.object, finding.id()))
    }

    fn describe(&self, step: &Step, is_borrowed: bool) -> String {
        let name = |path: &[Part]| path::text(path).replacen("object.", "", 1);
        let own = name(&step.path);
        match &step.action {
            Action::Add(value) | Action::Replace(value) if !is_borrowed && self.shows(step) => {
                format!("set {own} to {value}")
            }
            Action::Add(_) | Action::Replace(_) => format!("set {own} as the fix says"),
            Action::Remove => format!("remove {own}"),
            Action::Move(from) => format!("move {} to {own}", name(from)),
        }
    }

    fn shows(&self, step: &Step) -> bool {
        let keys =
            step.path.iter().filter_map(|it| if let Part::Key(key) = it { Some(&**key) } else { None });
        step.value().is_none_or(|it| self.has(it, &keys.collect_vec()))
    }

    fn has(&self, json: &Json, keys: &[&str]) -> bool {
        let is_under = |list: &str| keys.iter().any(|it| listed(list, it));
        match json {
            Json::Array(_) => items(json).iter().all(|it| self.has(it, keys)),
            Json::Object(_) => entries(json).all(|(key, it)| self.has(it, &[keys, &[key]].concat())),
            _ if is_under(PRIVATE) => false,
            Json::String(text) => self.0.contains(text),
            Json::Number(number) if is_under(WORDS) => self.0.contains(&number.to_string()),
            _ => true,
        }
    }
}

fn tokens(text: &str) -> Vec<&str> {
    regex!(r"\w+|\r\n|(?s:.)").find_iter(text).map(|it| it.as_str()).collect()
}

/// None if they would hold any word but those of the steps, as they do where an item moves.
fn replacements(draft: &Draft, files: &Files) -> Option<Vec<Replacement>> {
    let moves_an_item = |it: &Step| it.from().is_some() && matches!(it.path.last(), Some(Part::Index(_)));
    let steps = || draft.steps.iter().map(|(_, it)| it);
    (!steps().any(moves_an_item)).then_some(())?;
    let said =
        steps().map(|it| format!("{} {}", path::text(&it.path), it.value().unwrap_or(&Json::Null))).join(" ");
    let said: HashSet<&str> = tokens(&said).into_iter().collect();
    let mut all = Vec::new();
    for (site, new, _) in &draft.stages {
        let (old, new) = (tokens(files.stage(*site)), tokens(new));
        let mut cursor: Cursor = files.root(*site).cursor;
        for change in capture_diff_slices(Algorithm::Myers, &old, &new) {
            let (start, added) = (cursor, &new[change.new_range()]);
            cursor = cursor.after(&old[change.old_range()].concat());
            if change.tag() != DiffTag::Equal {
                added
                    .iter()
                    .all(|it| said.contains(it) || !it.contains(char::is_alphanumeric))
                    .then_some(())?;
                all.push(Replacement {
                    file: files.shown(*site).to_owned(),
                    start,
                    end: cursor,
                    text: added.concat(),
                });
            }
        }
    }
    Some(all)
}
