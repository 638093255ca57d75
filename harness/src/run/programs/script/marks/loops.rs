//! Marks the rounds of a loop that waits for something: only its last one counts, and it must not run out.

use std::ops::Range;

use super::super::sites::{Context, LOOP, Use};
use super::super::{intent, notes};
use super::Marker;
use crate::spec::script::tree::{Body, Command, Statement, Tree, simple_commands};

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
        self.list(tree, condition, context.at_least(Use::Asked));
        if let Some(first) = body.first().filter(|_| !waits && !is_for) {
            self.insert(first.range.start, turn(number, notes::AGAIN));
        }
        let limits = body.iter().map(|it| it.range.clone()).filter(|range| {
            let test = text[range.clone()].split(['\n', ';', '&']).next().unwrap_or_default();
            waits && intent::is_limit(test, whole)
        });
        self.loops.push((number, limits.collect()));
        self.list(tree, body, context.at_most(Use::Needed));
        self.loops.pop();
        self.found.sites[number].end = self.found.sites.len();
        let end = if can_run_out { turn(number, notes::END) } else { String::new() };
        self.insert(command.range.end, format!("; {end}}}"));
    }

    /// Before the `break` of these words. One that goes by the number of rounds gives up.
    pub(super) fn note_break(&mut self, start: usize, words: &[String]) {
        let levels: usize = words.get(1).and_then(|word| word.parse().ok()).unwrap_or(1);
        let note = |(number, limits): &(usize, Vec<Range<usize>>)| {
            turn(*number, if limits.iter().any(|it| it.contains(&start)) { "1" } else { notes::BREAK })
        };
        let marks: String = self.loops.iter().rev().take(levels).map(note).collect();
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
