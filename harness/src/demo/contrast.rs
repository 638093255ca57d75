//! What to show before a command runs: a manifest that is new, or how the step differs from one already seen.

use itertools::Itertools;
use similar::{DiffOp, TextDiff};

use super::recording::RecordedCase;
use crate::model::{CaseReport, Input, Phase, Role, StepReport};

/// The share of its lines or words that a text must have in common with another, for a difference to be shown.
const ALIKE_MANIFEST: f32 = 0.75;
const ALIKE_COMMAND: f32 = 0.5;

#[derive(Debug, PartialEq)]
pub(super) struct Exhibit {
    pub heading: String,
    pub against_pitfall: bool,
    pub content: Content,
}

#[derive(Debug, PartialEq)]
pub(super) enum Content {
    Manifest(String),
    Edit { old: String, new: String },
    Command { old: Option<String>, new: String },
}

/// The exhibits for step `index` of the last of `takes`.
///
/// A fix or caveat is held against the pitfall that it follows most closely. Its command is shown only until it is
/// `contrasted`, since what follows the first difference is mostly its consequence.
pub(super) fn exhibits(takes: &[RecordedCase], index: usize, contrasted: bool) -> Vec<Exhibit> {
    let Some((RecordedCase { case, .. }, earlier)) = takes.split_last() else { return Vec::new() };
    let step = &case.steps[index];
    let Some(command) = &step.command else { return Vec::new() };
    let earlier: Vec<&RecordedCase> =
        earlier.iter().filter(|take| take.case.scenario() == case.scenario()).collect();
    let is_remedy = matches!(case.role, Role::Fix | Role::Caveat);
    let pitfalls =
        earlier.iter().copied().filter(|take| is_remedy && take.case.role == Role::Pitfall).collect();
    let seen = Seen { case, own: &case.steps[..index], earlier, pitfalls };

    let mut exhibits: Vec<Exhibit> = command.inputs.iter().filter_map(|input| seen.manifest(input)).collect();
    if exhibits.is_empty() && !contrasted && step.phase == Phase::Steps {
        exhibits.extend(seen.command(step));
    }
    exhibits
}

/// What the audience has seen of the scenario.
struct Seen<'a> {
    case: &'a CaseReport,
    own: &'a [StepReport],
    earlier: Vec<&'a RecordedCase>,
    /// Of `earlier`, if `case` is a remedy.
    pitfalls: Vec<&'a RecordedCase>,
}

impl<'a> Seen<'a> {
    fn manifest(&self, input: &Input) -> Option<Exhibit> {
        let (name, new) = (file_name(input), generic(&input.readable(), self.case));
        let alike = |old: &str| TextDiff::from_lines(old, new.as_str()).ratio();
        let edit = |heading, against_pitfall, old| {
            Some(Exhibit { heading, against_pitfall, content: Content::Edit { old, new: new.clone() } })
        };
        let of = |takes: &[&'a RecordedCase]| -> Vec<(&'a str, String)> {
            let texts = takes.iter().flat_map(|take| {
                manifests(&take.case, take.steps())
                    .map(|old| (take.case.name(), placed_like(&old, &new, self.case)))
            });
            texts.collect()
        };
        let own: Vec<String> = manifests(self.case, self.own).collect();
        if own.contains(&new) {
            return None;
        }
        let previous = own.into_iter().rfind(|old| alike(old) >= ALIKE_MANIFEST);
        let moves = previous.as_ref().is_some_and(|old| placed_like(old, &new, self.case) == new);
        let known = if self.pitfalls.is_empty() { &self.earlier } else { &self.pitfalls };
        if !moves && of(known).iter().any(|(_, old)| *old == new) {
            return None;
        }
        if !moves && let Some((pitfall, old)) = nearest(of(&self.closest_pitfalls()), alike, ALIKE_MANIFEST) {
            return edit(format!("What differs from the pitfall, {pitfall}: {name}"), true, old);
        }
        if let Some(old) = previous {
            return edit(format!("What changes: {name}"), false, old);
        }
        match nearest(of(&self.earlier), alike, ALIKE_MANIFEST) {
            Some((_, old)) if old == new => None,
            Some((other, old)) => edit(format!("What differs from {other}: {name}"), false, old),
            None => {
                let content = Content::Manifest(input.readable());
                Some(Exhibit { heading: name.to_owned(), against_pitfall: false, content })
            }
        }
    }

    fn command(&self, step: &StepReport) -> Option<Exhibit> {
        // Commands are compared as written, since the names of pods differ in every case.
        let ran = |steps: &[StepReport], text: &str| steps.iter().any(|other| other.text == text);
        let is_known = self.pitfalls.iter().any(|take| ran(take.steps(), &step.text));
        if self.pitfalls.is_empty() || is_known || only_looks(step) {
            return None;
        }
        let new = generic(&step.command.as_ref()?.line, self.case);
        let mut replaced = Vec::new();
        for take in self.closest_pitfalls() {
            let steps = take.steps().iter().filter(|other| !only_looks(other));
            let commands = steps.filter(|other| other.phase == Phase::Steps).flat_map(|other| &other.command);
            replaced.extend(commands.map(|old| (take.case.name(), generic(&old.line, &take.case))));
        }
        if replaced.iter().any(|(_, old)| deed(old) == deed(&new)) {
            return None;
        }
        let words = |line: &str| line.split_whitespace().skip(1).join("\n") + "\n";
        let alike = |old: &str| TextDiff::from_lines(words(old).as_str(), words(&new).as_str()).ratio();
        let (heading, old) = match nearest(replaced, alike, ALIKE_COMMAND) {
            Some((pitfall, old)) => (format!("What differs from the pitfall, {pitfall}"), Some(old)),
            None => ("What the pitfall did not do".to_owned(), None),
        };
        Some(Exhibit { heading, against_pitfall: true, content: Content::Command { old, new } })
    }

    /// The pitfalls that have most of this case's steps so far.
    fn closest_pitfalls(&self) -> Vec<&'a RecordedCase> {
        let shared = |take: &RecordedCase| {
            let is_shared = |own: &&StepReport| take.steps().iter().any(|other| other.text == own.text);
            self.own.iter().filter(is_shared).count()
        };
        self.pitfalls.iter().copied().max_set_by_key(|take| shared(take))
    }
}

fn manifests<'a>(case: &'a CaseReport, steps: &'a [StepReport]) -> impl Iterator<Item = String> + 'a {
    let inputs = steps.iter().flat_map(|step| &step.command).flat_map(|command| &command.inputs);
    inputs.map(move |input| generic(&input.readable(), case))
}

fn only_looks(step: &StepReport) -> bool {
    let verbs = ["get ", "describe ", "logs ", "exec ", "events ", "rollout status "];
    verbs.iter().any(|verb| step.text.starts_with(verb))
}

/// Of texts with the names of their cases, the most alike, and of equals the first.
fn nearest(texts: Vec<(&str, String)>, alike: impl Fn(&str) -> f32, least: f32) -> Option<(&str, String)> {
    let scored = texts.into_iter().map(|text| (alike(&text.1), text)).filter(|(score, _)| *score >= least);
    scored.min_by(|(a, _), (b, _)| b.total_cmp(a)).map(|(_, text)| text)
}

/// `old`, on the nodes that `new` names. Cases pick different nodes to stay out of each other's way.
fn placed_like(old: &str, new: &str, case: &CaseReport) -> String {
    let names_node = |line: &str| {
        (line.contains("hostname") || line.contains("nodeName"))
            && case.workers.iter().any(|worker| line.contains(worker.as_str()))
    };
    let (mut lines, new_lines): (Vec<&str>, Vec<&str>) = (old.lines().collect(), new.lines().collect());
    for op in TextDiff::from_lines(old, new).ops().iter().filter(|op| matches!(op, DiffOp::Replace { .. })) {
        for (at, other) in op.old_range().zip(op.new_range()) {
            let (Some(line), Some(other)) = (lines.get_mut(at), new_lines.get(other)) else { break };
            if (names_node(line) || names_node(other)) && line.contains(": ") && other.contains(": ") {
                *line = other;
            }
        }
    }
    lines.join("\n") + "\n"
}

/// A command's words but for `-f FILE`: where a manifest comes from makes no difference.
fn deed(line: &str) -> Vec<&str> {
    let mut words: Vec<&str> = line.split_whitespace().collect();
    if let Some(flag) = words.iter().position(|word| *word == "-f") {
        words.drain(flag..words.len().min(flag + 2));
    }
    words
}

/// Every case has its own namespace, and names made from it, which are no difference worth showing.
fn generic(text: &str, case: &CaseReport) -> String {
    let Some(namespace) = case.namespace.as_deref().filter(|name| !name.is_empty()) else {
        return text.to_owned();
    };
    let in_name = |c: char| c.is_ascii_alphanumeric() || c == '-';
    let parts = text.split(namespace).enumerate();
    let mut parts =
        parts.map(|(index, part)| if index == 0 { part } else { part.trim_start_matches(in_name) });
    parts.join("…")
}

pub(super) fn file_name(input: &Input) -> &str {
    input.path.as_deref().map_or("standard input", |path| path.rsplit('/').next().unwrap_or(path))
}
