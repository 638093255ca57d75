//! Marks a command that is a program with its words.

use std::ops::Range;

use itertools::Itertools;

use super::super::Expected;
use super::super::questions::TESTS;
use super::super::sites::{Context, Kind, Use, is_client, is_test};
use super::{Marker, Origin, code_note};
use crate::spec::script::tree::Command;

/// The programs whose errors may tell a mistake from an answer, and those that may run one.
pub const CLIENTS: [&str; 14] = [
    "kubectl", "helm", "jq", "curl", "wget", "nc", "nslookup", "ping", "timeout", "env", "xargs", "command",
    "nice", "nohup",
];

impl Marker<'_> {
    pub(super) fn simple(&mut self, command: &Command, ranges: &[Range<usize>], context: Context) {
        let words = self.words(ranges);
        let (name, Range { start, end }) = (self.name(ranges), command.range.clone());
        let is_asked = context.how == Use::Asked;
        if is_asked && self.joint_test(command, ranges, context) {
            return;
        }
        let before = self.text[..start].trim_end_matches([' ', '\t']);
        let stands_alone = context.how == Use::Needed
            || (before.ends_with([';', '\n', '{'])
                && self.text[end..].trim_start_matches(' ').starts_with([';', '\n']));
        // Its code says only what the variable was.
        if name == "((" && stands_alone && ["++", "--"].iter().any(|it| words[1].trim().ends_with(it)) {
            self.insert(start, "{ ");
            return self.insert(end, " || :; }");
        }
        self.quote_operands(ranges);
        let meant =
            words.first().and_then(|it| self.found.aliases.get(it)).map(|it| [it, &words[1..]].concat());
        let is_alias = meant.is_some();
        let written = &self.text[ranges.first().map_or(start, |it| it.start)..end];
        let question = self.found.question(&words, written).filter(|_| is_asked);
        let number =
            self.site(start, Kind::Command(question), meant.unwrap_or_else(|| words.clone()), context);
        if self.bare == Some(start) {
            self.inner_program(number, start, ranges, context);
            return;
        }
        self.insert(start, "{ ");
        if context.is_unseen && name != "trap" {
            self.insert(start, format!("{{ _kubelore_begin {number} && :; }} 2>/dev/null; "));
        }
        self.note_leaving(start, ranges);
        let is_watched = self.watch_answer(command, ranges, context);
        let first = self.edits.len();
        let is_known = self.inner_program(number, start, ranges, context);
        let is_program = self.found.sees(&name)
            && !self.found.functions.contains_key(&name)
            && !name.starts_with('$')
            && !["eval", "exec", "wait", "kill", "(("].contains(&&*name);
        if self.origin == Origin::Container {
            if is_asked && is_program && CLIENTS.contains(&&*name) {
                self.insert(ranges[0].start, format!("_kubelore_keep {number} "));
            } else if is_program && !TESTS.contains(&&*name) {
                // A daemon would keep the way of the notes open, and with that `kubectl exec`.
                self.insert(end, " 7>&-");
            }
        } else if is_alias || (!is_watched && self.may_be_client(&name, &words)) {
            let is_open = !is_known && (is_alias || words.iter().any(|word| word.starts_with('$')));
            let how = [("e", self.needs_errors(command, &words, context)), ("o", is_open)];
            let how: String = how.iter().filter(|(_, is_on)| *is_on).map(|(letter, _)| *letter).collect();
            let marks: Vec<(usize, String)> = match is_alias {
                _ if how.is_empty() => Vec::new(),
                true => vec![
                    (start, format!("{{ _kubelore_at {number} {how} && :; }} 2>/dev/null; ")),
                    (ranges[0].start, "_kubelore_aliased ".into()),
                ],
                false => vec![(ranges[0].start, format!("_kubelore_run {number} {how} "))],
            };
            self.edits.splice(first..first, marks.into_iter().map(|(at, text)| (at..at, text)));
        }
        // So `set -e` strikes only after the note, which names a silent failure, and tells whether it is a mistake.
        if is_test(&name) || (is_program && self.found.facts.expected != Expected::Success) {
            self.insert(end, " && :");
        }
        self.note(end, number);
        self.follow_settings(&name, &words);
    }

    /// What a command changes for those after it.
    fn follow_settings(&mut self, name: &str, words: &[String]) {
        for (alias, text) in words.iter().filter(|_| name == "alias").filter_map(|it| it.split_once('=')) {
            let meant: Vec<String> = text.split_whitespace().map(str::to_owned).collect();
            if meant.first().is_some_and(|it| is_client(it)) {
                self.found.aliases.insert(alias.to_owned(), meant);
            }
        }
        for (index, word) in words.iter().enumerate().filter(|_| name == "set") {
            let names_it = words.get(index + 1).is_some_and(|next| next == "errexit");
            if word.starts_with(['+', '-']) && (word.contains('e') || names_it) {
                self.is_lenient = word.starts_with('+');
            }
        }
        if ["read", "mapfile", "readarray"].contains(&name) {
            let variables = words.iter().skip(1).filter(|word| !word.starts_with('-'));
            self.found.assignments.extend(variables.map(|variable| (variable.clone(), "$(read)".into())));
        }
    }

    /// Marks a test such as `[ A -a B ]` as one test for each part, so that a loop knows which has ended it.
    fn joint_test(&mut self, command: &Command, ranges: &[Range<usize>], context: Context) -> bool {
        let word = |range: &Range<usize>| &self.text[range.clone()];
        let (open, close, joints) = match ranges.first().map(word) {
            Some("[") => ("[", "]", ["-a", "-o"]),
            Some("test") => ("test", "", ["-a", "-o"]),
            Some("[[") => ("[[", "]]", ["&&", "||"]),
            _ => return false,
        };
        let found: Vec<&Range<usize>> =
            ranges.iter().skip(2).filter(|it| joints.contains(&word(it))).collect();
        let Ok(joint) = found.iter().map(|it| word(it)).all_equal_value() else { return false };
        if self.words(ranges).iter().any(|it| it == "(" || it == "=~") {
            return false;
        }
        let operator = if joint == joints[0] { "&&" } else { "||" };
        let (mut from, start) = (ranges[0].end, command.range.start);
        self.insert(start, "{ { ");
        for joint in found.into_iter().map(Some).chain([None]) {
            let part = &self.text[from..joint.map_or(command.range.end, |it| it.start)];
            let kind = Kind::Command(Some(self.found.question_of_test(&format!("{open} {part}"))));
            let number = self.site(start, kind, vec![open.into()], context);
            let note = format!("; {}; }}", code_note(number));
            match joint {
                Some(joint) => {
                    self.edits.push((joint.clone(), format!("{close}{note} {operator} {{ {open} ")))
                }
                None => self.insert(command.range.end, format!("{note}; }}")),
            }
            from = joint.map_or(from, |it| it.end);
        }
        true
    }

    /// Whether its errors tell how to judge its failure.
    fn needs_errors(&self, command: &Command, words: &[String], context: Context) -> bool {
        // Its errors would wait for its end, which may never come.
        let may_last = words.iter().any(|word| ["logs", "port-forward", "-w", "--watch"].contains(&&**word));
        match context.how {
            Use::Asked => !(may_last && context.is_job),
            Use::Needed if may_last => false,
            Use::Needed if context.may_be_cut_short && self.joins_errors(command) => true,
            Use::Needed => !context.is_job && self.found.facts.expected != Expected::Success,
            Use::Waived => false,
        }
    }

    fn may_be_client(&self, name: &str, words: &[String]) -> bool {
        words.first().is_some_and(|word| word.starts_with('$'))
            || (CLIENTS.contains(&name)
                && !self.found.functions.contains_key(name)
                && (!["command", "nice", "nohup"].contains(&name)
                    || words.get(1).is_some_and(|it| is_client(it))))
    }
}
