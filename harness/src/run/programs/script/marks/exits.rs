//! Which commands leave a script, a function or a loop, so that what leads to them is a condition.

use std::ops::Range;

use super::super::found::Function;
use super::super::intent;
use super::super::questions::TESTS;
use super::super::sites::{Question, is_endless};
use super::Marker;
use crate::spec::script::tree::{Body, Command, Statement, Tree, simple_commands};
use crate::spec::script::unquoted;

impl Marker<'_> {
    pub(super) fn is_failure(&self, statement: &Statement) -> bool {
        statement.pipelines.len() == 1
            && self.leaves(&statement.pipelines[0].commands[0])
            && !statement.simple_commands().iter().any(|words| self.leaves_with_success(words))
    }

    /// As in `a && exit 0; echo no`, which succeeds either way.
    pub(super) fn decides_nothing(&self, statement: &Statement, later: &[Statement]) -> bool {
        let later: Vec<Vec<String>> = simple_commands(later).iter().map(|it| self.words(it)).collect();
        let tells = |words: &Vec<String>| {
            words.first().is_some_and(|it| ["echo", "printf", ":", "true"].contains(&&**it))
        };
        let shows = |words: &Vec<String>| matches!(&words[..], [program, verb, ..] if program == "kubectl" && ["get", "describe", "logs"].contains(&&**verb));
        self.loops.is_empty()
            && statement.simple_commands().last().is_some_and(|words| self.leaves_with_success(words))
            && later.iter().any(tells)
            && later.iter().all(|words| tells(words) || shows(words))
    }

    /// Whether it ends by leaving or by setting a variable, so that the commands before are its condition.
    pub(super) fn is_guarded(&self, tree: &Tree, statement: &Statement) -> bool {
        let last = statement.pipelines.last().and_then(|it| it.commands.last());
        last.is_some_and(|command| match &command.body {
            Body::Simple(words) if words.is_empty() => !tree.substitutions.contains_key(&command.range.start),
            _ => self.leaves(command),
        })
    }

    fn leaves(&self, command: &Command) -> bool {
        let is_jump = |words| ["return", "break", "continue"].contains(&&*self.name(words));
        self.leaves_caller(command) || last_words(command).is_some_and(is_jump)
    }

    /// Of a function's body. A `return` ends the caller too only if it fails.
    fn leaves_caller(&self, body: &Command) -> bool {
        last_words(body).is_some_and(|words| match &*self.name(words) {
            "exit" | "false" => true,
            "return" => {
                self.words(words).get(1).is_some_and(|it| it.parse::<u8>().is_ok_and(|code| code > 0))
            }
            name => self.found.function(name).leaves,
        })
    }

    /// Whether it runs several commands, and ends by itself.
    pub(super) fn is_sequence(&self, command: &Command) -> bool {
        let mut names = intent::names(&self.text[command.range.clone()]);
        let commands: Vec<Vec<String>> = command.simple_commands().iter().map(|it| self.words(it)).collect();
        let is_several = commands.len() > 1
            || matches!(command.body, Body::Loop { .. })
            || commands.iter().filter_map(|it| it.first()).any(|it| self.found.function(it).is_sequence);
        is_several
            && !commands.iter().any(|it| is_endless(it))
            && !names.any(|it| ["while", "until", "yes"].contains(&it))
    }

    pub(super) fn function_of(&self, body: &Command) -> Function {
        let commands = body.simple_commands();
        let sees = |words: &&[Range<usize>]| match self.words(words) {
            all if all.first().is_some_and(|it| TESTS.contains(&&**it)) => {
                self.found.question_of_test(&all.join(" ")) == Question::Look
            }
            _ => self.found.sees(&self.name(words)),
        };
        let exits = |words: &[Range<usize>]| self.leaves_with_success(words) && self.name(words) != "return";
        Function {
            leaves: self.leaves_caller(body),
            succeeds: last_words(body).is_some_and(exits),
            sees: commands.iter().any(sees),
            is_sequence: self.is_sequence(body),
        }
    }

    pub(super) fn leaves_with_success(&self, words: &[Range<usize>]) -> bool {
        let code = words.get(1).map(|word| unquoted(&self.text[word.clone()]));
        match &*self.name(words) {
            "break" => true,
            "exit" | "return" => matches!(code.as_deref(), None | Some("0")),
            name => self.found.function(name).succeeds,
        }
    }
}

fn last_words(command: &Command) -> Option<&[Range<usize>]> {
    match &command.body {
        Body::Simple(words) => Some(words),
        Body::Group(list) => last_words(list.last()?.pipelines.last()?.commands.last()?),
        _ => None,
    }
}
