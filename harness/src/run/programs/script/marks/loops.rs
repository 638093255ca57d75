//! Marks the rounds of a loop that waits for something: only its last one counts, and it must not run out.

use std::ops::Range;

use super::super::sites::{Context, LOOP, Use};
use super::super::{intent, notes};
use super::Marker;
use crate::spec::script::tree::{Body, Command, Pipeline, Statement, Tree, simple_commands};

impl Marker<'_> {
    pub(super) fn rounds(
        &mut self,
        tree: &Tree,
        command: &Command,
        [condition, body]: [&[Statement]; 2],
        context: Context,
    ) {
        let text: &str = self.text;
        let whole: &str = &text[command.range.clone()];
        let asked: &str = condition.last().map_or("", |it| &text[it.range.clone()]);
        let is_for = condition.is_empty();
        let has =
            |list: &[Statement], name: &str| simple_commands(list).iter().any(|it| self.name(it) == name);
        let exits: Vec<_> = own_commands(body).into_iter().filter(|it| self.ends_loop(it)).collect();
        let goes_through_items = if is_for { !intent::only_counts(whole) } else { has(condition, "read") };
        let waits = !exits.is_empty() && (has(body, "sleep") || !goes_through_items);
        let is_told = self.fails_later && exits.iter().all(|it| self.name(it) != "break");
        let can_run_out = waits && !is_told && (is_for || intent::is_limit(asked, whole));

        let number = self.site(command.range.start, vec![LOOP.into()], context);
        self.insert(command.range.start, format!("{{ {}", turn(number, notes::TRY)));
        if let Some(first) = condition.first().or(body.first().filter(|_| waits)) {
            self.insert(first.range.start, turn(number, if waits { notes::AGAIN } else { notes::TRY }));
        }
        let is_until: bool = whole.starts_with("until");
        let bounds = condition.last().filter(|_| !goes_through_items);
        let bounds: Vec<Range<usize>> = bounds.map_or_else(Vec::new, |it| self.bounds(it, is_until, whole));
        bounds.iter().for_each(|bound| self.insert(bound.start, "{ "));
        self.list(tree, condition, context.at_least(Use::Asked));
        let (joint, code) = if is_until { ("&&", "true") } else { ("||", "false") };
        for bound in bounds {
            self.insert(bound.end, format!(" {joint} {{ {}{code}; }}; }}", turn(number, notes::GIVE_UP)));
        }
        if let Some(first) = body.first().filter(|_| !waits && !is_for) {
            self.insert(first.range.start, turn(number, notes::AGAIN));
        }
        let limits: Vec<Range<usize>> = if waits { self.limits(body, whole) } else { Vec::new() };
        self.loops.push((number, limits));
        self.list(tree, body, context.at_most(Use::Needed));
        self.loops.pop();
        self.found.sites[number].end = self.found.sites.len();
        let end = if can_run_out { turn(number, notes::END) } else { String::new() };
        self.insert(command.range.end, format!("; {end}}}"));
    }

    /// The tests of the counter or the time that can end the loop `whole` in place of the rest of its condition.
    fn bounds(&self, condition: &Statement, is_until: bool, whole: &str) -> Vec<Range<usize>> {
        let all: &[Pipeline] = &condition.pipelines;
        let is_bound = |range: &Range<usize>| {
            let test: &str = &self.text[range.clone()];
            ["[", "test ", "(("].iter().any(|it| test.starts_with(it)) && intent::is_limit(test, whole)
        };
        let bounds: Vec<Range<usize>> = all.iter().map(|it| it.range.clone()).filter(is_bound).collect();
        let each_ends_it: bool = all.iter().skip(1).all(|it| it.follows_or == is_until);
        if each_ends_it && bounds.len() < all.len() { bounds } else { Vec::new() }
    }

    /// The parts of `list` that the loop `whole` reaches by its counter or its time.
    fn limits(&self, list: &[Statement], whole: &str) -> Vec<Range<usize>> {
        let is_limit = |it: &Statement| {
            let test = self.text[it.range.clone()].split(['\n', ';', '&']).next().unwrap_or_default();
            intent::is_limit(test, whole)
        };
        let mut found: Vec<Range<usize>> = Vec::new();
        for statement in list {
            let Some(last) = statement.pipelines.last() else { continue };
            match last.commands.last().map(|it| &it.body) {
                Some(Body::Branches { conditions, branches })
                    if statement.pipelines.len() == 1 && !conditions.is_empty() =>
                {
                    for (index, branch) in branches.iter().enumerate() {
                        // An `else` goes by the last condition.
                        if conditions[index.min(conditions.len() - 1)].last().is_some_and(is_limit) {
                            let ranges = branch.iter().map(|it| it.range.clone());
                            found.extend(ranges.filter(|it| !intent::looks(&self.text[it.clone()])));
                        } else if index == conditions.len() {
                            found.extend(self.limits(branch, whole));
                        }
                    }
                }
                _ if is_limit(statement) => found.push(statement.range.clone()),
                Some(Body::Group(list)) if last.follows_or => found.extend(self.limits(list, whole)),
                _ => {}
            }
        }
        found
    }

    /// Before a command that leaves with success. One that goes by the number of rounds gives up.
    pub(super) fn note_leaving(&mut self, start: usize, words: &[String]) {
        let is_break: bool = words[0] == "break";
        let levels: usize = words.get(1).and_then(|word| word.parse().ok()).unwrap_or(1);
        let left = self.loops.iter().rev().take(if is_break { levels } else { usize::MAX });
        let note = |(number, limits): &(usize, Vec<Range<usize>>)| {
            let gives_up: bool = limits.iter().any(|it| it.contains(&start));
            // An `exit` may only end a subshell.
            (gives_up || is_break)
                .then(|| turn(*number, if gives_up { notes::GIVE_UP } else { notes::BREAK }))
        };
        let marks: String = left.filter_map(note).collect();
        self.insert(start, marks);
    }
}

/// The `&&` keeps `set -e` from taking the code that the mark passes on for a failure.
fn turn(number: usize, note: &str) -> String {
    format!("{{ _kubelore_turn {number} {note} && :; }} 2>/dev/null; ")
}

/// The words of each that is in no inner loop.
fn own_commands(list: &[Statement]) -> Vec<&[Range<usize>]> {
    let commands = list.iter().flat_map(|it| &it.pipelines).flat_map(|it| &it.commands);
    let own = commands.flat_map(|command| match &command.body {
        Body::Simple(words) => vec![words.as_slice()],
        Body::Group(list) => own_commands(list),
        Body::Branches { branches, .. } => branches.iter().flat_map(|list| own_commands(list)).collect(),
        Body::Loop { .. } | Body::Function { .. } => Vec::new(),
    });
    own.collect()
}
