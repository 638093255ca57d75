//! What a condition asks about. Only what is known to come from outside the script is a look.

use regex::regex;

use super::found::Found;
use super::intent::names;
use super::sites::{Question, is_client};

/// Commands that tell nothing of the world, apart from its time.
const BLIND: &str = ": . break continue date declare echo exit export expr false getopts let local printf \
    readonly return seq set shift sleep source trap true typeset unset";
pub const TESTS: [&str; 4] = ["test", "[", "[[", "(("];
/// How far a value is followed from one variable to the next.
const STEPS: usize = 4;

impl Found {
    /// That of the command of these words, which is written as `text`.
    pub fn question(&self, words: &[String], text: &str) -> Option<Question> {
        let program: &str = words.first()?;
        let is_switch = program.starts_with('$')
            && words.len() == 1
            && self.values(program).next().is_some_and(|value| ["true", "false"].contains(&value));
        if TESTS.contains(&program) || is_switch {
            return Some(self.question_of_test(text));
        }
        // A function's own commands ask for it.
        (!is_blind(program) && !self.functions.contains_key(program)).then_some(Question::Look)
    }

    /// Also for the word of a `case`.
    pub fn question_of_test(&self, text: &str) -> Question {
        let of_file = regex!(r"^\S+ +(?:! +)?-[deprsfwxLS] ");
        let order = regex!(r"\s(?:-[lg][te]|[<>]=?)\s|^\(\(");
        let counting = regex!(r"(\w+)(?:\+\+|--| ?[-+]=)|(?:\+\+|\blet +)(\w+)");
        let mut counters = counting.captures_iter(&self.code).filter_map(|it| it.get(1).or(it.get(2)));
        let is_counted = counters.any(|counter| names(text).any(|name| name == counter.as_str()));
        let varies = self.values(text).any(|value| value.contains(['$', '`'])) || is_counted;
        let is_joint = text.starts_with("((") && (text.contains("&&") || text.contains("||"));
        if !is_joint && (of_file.is_match(text) || self.looks(text, STEPS)) {
            Question::Look
        } else if varies || order.is_match(text) {
            Question::Limit
        } else {
            Question::Flag
        }
    }

    /// Whether a program's output or exit code, or a line of input, goes into this text.
    fn looks(&self, text: &str, steps: usize) -> bool {
        let call = regex!(r"(?:\$\(|(?:^|[\s=\x22])`) *([^\s()`;\x22]+)");
        let mut programs = call.captures_iter(text).filter_map(|it| it.get(1));
        ["$?", "PIPESTATUS"].iter().any(|it| text.contains(it))
            || programs.any(|program| self.sees(program.as_str()))
            || (steps > 0 && self.values(text).any(|value| self.looks(value, steps - 1)))
    }

    /// Whether a program or a function can tell anything of the world.
    pub fn sees(&self, program: &str) -> bool {
        self.functions.get(program).map_or_else(|| !is_blind(program), |function| function.sees)
    }

    /// All that is ever assigned to the variables which this text reads.
    fn values<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let variable = regex!(r"\$\{?#?(\w+)");
        let read: Vec<&str> = match text.contains("((") || text.starts_with("[[") {
            true => names(text).collect(),
            false => variable.captures_iter(text).filter_map(|it| Some(it.get(1)?.as_str())).collect(),
        };
        self.assignments.iter().filter(move |(name, _)| read.contains(&&**name)).map(|(name, value)| {
            // One that is computed from itself counts, by whichever program.
            let counts = variable.captures_iter(value).any(|it| it[1] == **name)
                && !names(value).any(is_client)
                && value.contains('+');
            if counts { "$((1))" } else { &**value }
        })
    }
}

fn is_blind(program: &str) -> bool {
    program.is_empty() || BLIND.split(' ').any(|it| it == program)
}
