//! Marks the rounds of a loop that waits for something: only its last one counts, and it must not run out.

use std::ops::Range;

use super::super::sites::{Context, Kind, Loop, Question, Use};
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
        let has =
            |list: &[Statement], name: &str| simple_commands(list).iter().any(|it| self.name(it) == name);
        let has_items: bool = condition.is_empty() || has(condition, "read");
        let only_counts: bool = intent::only_counts(&self.text[command.range.clone()]);
        let retries: bool = !has_items || only_counts || has(body, "sleep");
        let exits: Vec<String> = self.exits(body, 1);
        let is_told: bool = (self.fails_later && !exits.iter().any(|it| it == "break"))
            || (!retries && self.keeps_result(tree, &command.range));
        let shape = Loop { has_items, has_exits: !exits.is_empty(), retries };

        let number = self.site(command.range.start, Kind::Loop(shape), Vec::new(), context);
        let first: usize = self.edits.len();
        if shape.has_exits || !self.counting(tree, condition, context.at_least(Use::Asked)) {
            self.list(tree, condition, context.at_least(Use::Asked));
        }
        let waits: bool = shape.has_exits || (!has_items && self.asks_for_more_than_a_limit(number));
        let start: Option<&Statement> = condition.first().or(body.first());
        if let Some(start) = start.filter(|_| waits) {
            let (outside, inside) = (command.range.start, start.range.start);
            let marks =
                [(outside, format!("{{ {}", turn(number, notes::TRY))), (inside, turn(number, notes::AGAIN))];
            self.edits.splice(first..first, marks.map(|(at, text)| (at..at, text)));
        }
        self.loops.push(number);
        self.list(tree, body, context.at_most(Use::Needed));
        self.loops.pop();
        self.found.sites[number].end = self.found.sites.len();
        if start.is_some() && waits {
            let end = if is_told { String::new() } else { turn(number, notes::END) };
            self.insert(command.range.end, format!("; {end}}}"));
        }
    }

    /// If a condition only counts, marks just its "no". Marks in each round would slow a loop that is meant as work.
    fn counting(&mut self, tree: &Tree, condition: &[Statement], context: Context) -> bool {
        let ([Statement { range, .. }], [words]) = (condition, &simple_commands(condition)[..]) else {
            return false;
        };
        let (words, text) = (self.words(words), &self.text[range.clone()]);
        let counts: bool = !tree.substitutions.contains_key(&range.start)
            && !text.starts_with('!')
            && self.found.question(&words, text) == Some(Question::Limit);
        if counts {
            let number = self.site(range.start, Kind::Command(None), words, context);
            self.insert(range.end, format!(" || {{ _kubelore {number}; }} 2>/dev/null"));
        }
        counts
    }

    /// Of the condition of the loop `number`, which has just been marked.
    fn asks_for_more_than_a_limit(&self, number: usize) -> bool {
        self.found.sites[number + 1..].iter().any(|site| match site.kind {
            Kind::Command(Some(question)) => question != Question::Limit,
            _ => self.found.functions.get(site.program()).is_some_and(|function| function.sees),
        })
    }

    /// Whether a search sets a variable to what it has found, which the script reads afterwards.
    fn keeps_result(&self, tree: &Tree, whole: &Range<usize>) -> bool {
        let inside = tree.assignments.iter().filter(|it| whole.contains(&it.start));
        inside.filter_map(|it| self.text[it.clone()].split_once('=')).any(|(name, value)| {
            !value.contains(['(', '`']) && intent::names(&self.text[whole.end..]).any(|it| it == name)
        })
    }

    /// The names of the commands that leave this loop, and no outer one, with success. `list` is `depth` loops deep in it.
    fn exits(&self, list: &[Statement], depth: usize) -> Vec<String> {
        let mut found: Vec<String> = Vec::new();
        for pipeline in list.iter().flat_map(|it| &it.pipelines) {
            let [command] = &pipeline.commands[..] else { continue };
            match &command.body {
                Body::Simple(words) => {
                    let left: usize =
                        self.loops_left(words, pipeline.follows_or).min(self.loops.len() + depth);
                    found.extend((left == depth).then(|| self.name(words)));
                }
                Body::Group(list) if !self.is_subshell(command) => found.extend(self.exits(list, depth)),
                Body::Branches { branches, .. } => {
                    found.extend(branches.iter().flat_map(|list| self.exits(list, depth)));
                }
                Body::Loop { body, .. } => found.extend(self.exits(body, depth + 1)),
                Body::Group(_) | Body::Function { .. } => {}
            }
        }
        found
    }

    /// How many a command leaves with success. After `||`, a bare `exit` passes a failure on.
    fn loops_left(&self, words: &[Range<usize>], follows_or: bool) -> usize {
        let levels: usize = self.words(words).get(1).and_then(|word| word.parse().ok()).unwrap_or(1);
        match &*self.name(words) {
            "break" => levels,
            "continue" => levels.saturating_sub(1),
            "exit" | "return" if follows_or && words.len() == 1 => 0,
            _ if self.leaves_with_success(words) => usize::MAX,
            _ => 0,
        }
    }

    /// Before any command, which may leave a loop.
    pub(super) fn note_leaving(&mut self, start: usize, words: &[Range<usize>]) {
        let follows_or: bool = self.text[..start].trim_end().ends_with("||");
        let left: usize = self.loops_left(words, follows_or).min(self.loops.len());
        if left > 0 {
            self.insert(start, turn(self.loops[self.loops.len() - left], notes::LEAVE));
        }
    }

    /// Notes which branch a `case` takes, as its answer.
    pub(super) fn note_branches(
        &mut self,
        command: &Command,
        subject: &Range<usize>,
        branches: &[Vec<Statement>],
        context: Context,
    ) {
        let kind = Kind::Command(Some(self.found.question_of_test(&self.text[subject.clone()])));
        let number = self.site(command.range.start, kind, vec!["case".into()], context);
        let note = |branch: usize| turn(number, &format!("{}{branch}", notes::BRANCH));
        self.insert(command.range.start, format!("{{ {}", note(0)));
        for (index, first) in branches.iter().filter_map(|list| list.first()).enumerate() {
            self.insert(first.range.start, note(index + 1));
        }
    }
}

/// The `&&` keeps `set -e` from taking the code that the mark passes on for a failure.
fn turn(number: usize, note: &str) -> String {
    format!("{{ _kubelore_turn {number} {note} && :; }} 2>/dev/null; ")
}
