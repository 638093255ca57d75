//! Marks the rounds of a loop that waits for something: only its last one counts, and it must not run out.

use std::ops::Range;

use regex::regex;

use super::super::sites::{Context, Kind, Loop, Question, Use, is_test};
use super::super::{intent, notes};
use super::{Marker, code_note};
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
        let reads_lines = has(condition, "read");
        let has_items = condition.is_empty() || reads_lines;
        let only_counts = intent::only_counts(&self.text[command.range.clone()]);
        let retries = !has_items || only_counts || has(body, "sleep");
        let exits = self.exits(body, 1);
        let is_told = (self.fails_later && !exits.iter().any(|it| it == "break"))
            || (!retries && self.keeps_result(tree, &command.range));
        let pauses: Vec<usize> = if exits.is_empty() { self.pauses_in(body, false) } else { Vec::new() };
        let shape = Loop { has_items, has_exits: !exits.is_empty(), retries, pauses: !pauses.is_empty() };

        let number = self.site(command.range.start, Kind::Loop(shape), Vec::new(), context);
        let first = self.edits.len();
        if shape.has_exits || !self.counting(tree, condition, context.at_least(Use::Asked)) {
            self.list(tree, condition, context.at_least(Use::Asked));
        }
        let looks = !has_items && self.asks_for_more_than_a_limit(number);
        // Its condition tells how it has ended, or each of its items is for another thing.
        let pauses_count = shape.pauses && !looks && (only_counts || !has_items);
        self.found.sites[number].kind = Kind::Loop(Loop { pauses: pauses_count, ..shape });
        let waits = shape.has_exits || looks || pauses_count;
        let checks = has_items && !waits && self.checks_items(command, body);
        let (start, last) = (command.range.start, command.range.end);
        let marked = match (condition.first().or(body.first()), body.first()) {
            (Some(round), _) if waits => Some((round.range.start, notes::TRY, notes::AGAIN)),
            (_, Some(round)) if checks => Some((round.range.start, notes::OPEN, notes::ITEM)),
            _ => None,
        };
        if checks {
            self.note_cut_line(condition, context);
        }
        if let Some((round, at_start, in_round)) = marked {
            let opening = (start..start, format!("{{ {}", turn(number, at_start)));
            self.edits.splice(first..first, [opening, (round..round, turn(number, in_round))]);
        }
        let was_reading = self.reads_lines;
        self.reads_lines |= reads_lines;
        self.pauses.extend(pauses.into_iter().filter(|_| pauses_count).map(|at| (at, number)));
        self.loops.push(number);
        self.list(tree, body, context.at_most(Use::Needed));
        self.loops.pop();
        self.reads_lines = was_reading;
        self.found.sites[number].end = self.found.sites.len();
        if marked.is_some() {
            let end = if is_told || !waits { String::new() } else { turn(number, notes::END) };
            self.insert(last, format!("; {end}}}"));
        }
    }

    /// Whether a command may end the script or its function with a failure.
    fn may_stop(&self, words: &[Range<usize>]) -> bool {
        let name = self.name(words);
        ["exit", "return", "false"].contains(&&*name) || self.found.function(&name).leaves
    }

    /// The starts of the `sleep`s of this loop that only some rounds reach.
    fn pauses_in(&self, list: &[Statement], is_conditional: bool) -> Vec<usize> {
        let mut found: Vec<usize> = Vec::new();
        // In `if a; then exit 1; else sleep 1; fi`, to sleep is the good way.
        let stops = |it: &&Statement| it.simple_commands().iter().any(|it| self.may_stop(it));
        let pipelines = list.iter().filter(|it| !stops(it)).flat_map(|it| it.pipelines.iter().enumerate());
        for (index, pipeline) in pipelines {
            let [command] = &pipeline.commands[..] else { continue };
            let is_conditional = is_conditional || index > 0;
            match &command.body {
                Body::Simple(words) if is_conditional && self.name(words) == "sleep" => {
                    found.push(command.range.start)
                }
                Body::Group(list) => found.extend(self.pauses_in(list, is_conditional)),
                Body::Branches { branches, .. } => {
                    found.extend(branches.iter().flat_map(|it| self.pauses_in(it, true)))
                }
                _ => {}
            }
        }
        found
    }

    /// Whether its items come from elsewhere, and its body tests them.
    fn checks_items(&self, whole: &Command, body: &[Statement]) -> bool {
        let head = &self.text[whole.range.start..body.first().map_or(whole.range.start, |it| it.range.start)];
        let checks = |words: &&[Range<usize>]| {
            let (name, words) = (self.name(words), self.words(words));
            is_test(&name)
                || (name == "kubectl" && words.iter().any(|it| ["wait", "exec", "status"].contains(&&**it)))
                || self.found.function(&name).sees
        };
        // A loop that only fails is there for no items.
        let may_fail = |statement: &Statement| {
            let own = statement.simple_commands();
            (own.len() > 1 || self.text[statement.range.clone()].starts_with("case"))
                && own.iter().any(|it| self.may_stop(it))
        };
        (!head.starts_with("for") || self.found.question_of_test(head) == Question::Look)
            && (simple_commands(body).iter().any(checks) || body.iter().any(may_fail))
    }

    /// `read` drops a last line that has no end, as that of a jsonpath.
    fn note_cut_line(&mut self, condition: &[Statement], context: Context) {
        let ([statement], [words]) = (condition, &simple_commands(condition)[..]) else { return };
        let words = self.words(words);
        let is_variable = |word: &&String| {
            word.starts_with(char::is_alphabetic)
                && word.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
        };
        let values: String =
            words.iter().skip(1).filter(is_variable).flat_map(|it| ["${", it, "-}"]).collect();
        let reason = "drops a last line that has no end; write `|| [ -n \"$line\" ]` after it";
        let number = self.site(statement.range.start, Kind::Unjudged(reason.into()), words, context);
        self.insert(
            statement.range.end,
            format!(r#" || {{ [ -z "{values}" ] || _kubelore_note '{number} 1'; false; }}"#),
        );
    }

    /// If a condition only counts, marks just its "no". Marks in each round would slow a loop that is meant as work.
    fn counting(&mut self, tree: &Tree, condition: &[Statement], context: Context) -> bool {
        let ([Statement { range, .. }], [words]) = (condition, &simple_commands(condition)[..]) else {
            return false;
        };
        let (words, text) = (self.words(words), &self.text[range.clone()]);
        let counts = !tree.substitutions.contains_key(&range.start)
            && !text.starts_with('!')
            && self.found.question(&words, text) == Some(Question::Limit);
        if counts {
            let number = self.site(range.start, Kind::Command(None), words, context);
            self.insert(range.end, format!(" || {}", code_note(number)));
        }
        counts
    }

    /// Of the condition of the loop `number`, which has just been marked.
    fn asks_for_more_than_a_limit(&self, number: usize) -> bool {
        self.found.sites[number + 1..].iter().any(|site| match site.kind {
            Kind::Command(Some(question)) => question != Question::Limit,
            _ => self.found.function(site.program()).sees,
        })
    }

    /// Whether a search sets a variable to what it has found, which the script reads afterwards.
    fn keeps_result(&self, tree: &Tree, whole: &Range<usize>) -> bool {
        let leaving = regex!(r"^(?:[\s;&]|\w+=\S*|echo [^\n;]*)*(?:break|return|exit)");
        let inside = tree
            .assignments
            .iter()
            .filter(|it| whole.contains(&it.start) && leaving.is_match(&self.text[it.end..]));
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
                    let left = self.loops_left(words, pipeline.follows_or).min(self.loops.len() + depth);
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

    /// Before any command, which may leave a loop or be its pause.
    pub(super) fn note_leaving(&mut self, start: usize, words: &[Range<usize>]) {
        let follows_or = self.text[..start].trim_end().ends_with("||");
        let left = self.loops_left(words, follows_or).min(self.loops.len());
        if let Some(number) = self.pauses.get(&start) {
            self.insert(start, turn(*number, notes::PAUSE));
        } else if left > 0 {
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
