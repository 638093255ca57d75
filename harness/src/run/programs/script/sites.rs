//! A command's place in its script, and the exit codes that it may have there.

use serde::{Deserialize, Serialize};

use crate::spec::script::{is_grep, program_name};

/// 128 and SIGPIPE: its reader had read enough.
const BROKEN_PIPE: i32 = 141;
/// How far a function's callers are followed.
pub const CALLS: usize = 3;

/// What the script does with an exit code.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd, Serialize, Deserialize)]
pub enum Use {
    /// Nothing, so it counts on success.
    #[default]
    Needed,
    /// It goes by it, as in `if` or before `||`.
    Asked,
    /// It says that any will do, with `|| true`.
    Waived,
}

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Context {
    pub how: Use,
    /// It runs in a subshell whose own code the shell drops.
    pub is_unseen: bool,
    /// Its output becomes a value or decides a condition, and none is an answer too.
    pub is_value: bool,
    /// That value goes into a test which must hold.
    pub is_claimed: bool,
    /// It is part of a job that was started with `&`.
    pub is_job: bool,
    /// Its reader may stop before the end.
    pub may_be_cut_short: bool,
}

impl Context {
    pub fn at_least(self, how: Use) -> Self {
        Self { how: if how > self.how { how } else { self.how }, ..self }
    }

    /// What is waived stays so.
    pub fn at_most(self, how: Use) -> Self {
        Self { how: if self.how == Use::Waived { self.how } else { how }, ..self }
    }
}

/// What a condition asks about.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Question {
    /// Something outside the script, for which a loop may wait.
    Look,
    /// A variable that only ever holds constants.
    Flag,
    /// Anything else, such as a counter or the time.
    Limit,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Command(Option<Question>),
    Negation,
    /// The script's code at the moment when this trap runs.
    Trap,
    Job {
        notes_end: bool,
    },
    Loop(Loop),
    /// What has no marks, with the reason and the advice.
    Unjudged(String),
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Loop {
    /// It ends by itself when its items or its lines do.
    pub has_items: bool,
    /// Its body can leave it with success.
    pub has_exits: bool,
    /// Each round tries the same again.
    pub retries: bool,
    /// It has no exit, and sleeps only while something is still to come.
    pub pauses: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    pub kind: Kind,
    /// Its line, and its text if that is not the script's own.
    pub place: String,
    /// For a loop or a job, the number of the first site after it.
    pub end: usize,
    /// It may fail in any of these words, which a grep looks for in its errors.
    pub refusals: Vec<String>,
    pub words: Vec<String>,
    pub context: Context,
    /// The one whose body it is in.
    pub function: Option<String>,
    /// The command that has handed its text to a shell.
    pub parent: Option<usize>,
}

impl Site {
    /// Empty for an assignment.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| program_name(word))
    }

    /// `all` are those of its script.
    pub fn allows(&self, code: i32, all: &[Self]) -> bool {
        let (Context { how, is_value, may_be_cut_short, .. }, program) = (self.context, self.program());
        let looks_for_program =
            ["type", "hash", "which"].contains(&program) || (program == "command" && self.has("-v"));
        match code {
            0 | BROKEN_PIPE => true,
            _ if looks_for_program => how > Use::Needed || is_value,
            126 | 127 if program != "wait" => false,
            _ if self.is_waived(all) => true,
            // The caller of its function reads what it prints.
            _ if matches!(self.kind, Kind::Unjudged(_)) && program == "jq" => {
                self.inherits(all, |context| context.is_unseen && !context.is_job, CALLS)
                    && self.function.is_some()
            }
            _ if matches!(self.kind, Kind::Loop(_) | Kind::Unjudged(_)) => false,
            // SIGINT, SIGKILL and SIGTERM.
            130 | 137 | 143 if self.inherits(all, |context| context.is_job, CALLS) => true,
            2.. if self.runs_test() => false,
            _ if self.is_test() => code == 1 && (how == Use::Asked || is_value),
            // jq has these for a false result and for none.
            _ if how == Use::Asked => program != "jq" || code == 1 || code == 4,
            124 if program == "timeout" => may_be_cut_short && is_endless(&self.words),
            _ => may_be_cut_short && (program, code) == ("curl", 23),
        }
    }

    /// These say "no" with 1, and report an error with more.
    pub fn is_test(&self) -> bool {
        is_test(self.program()) || (self.program() == "kubectl" && (self.has("can-i") || self.has("diff")))
    }

    /// As `kubectl exec web -- grep` does.
    fn runs_test(&self) -> bool {
        self.has("exec") && self.words.windows(2).any(|pair| pair[0] == "--" && is_test(&pair[1]))
    }

    /// Whether it calls this function, or gives its name to another command.
    pub fn calls(&self, function: Option<&str>) -> bool {
        function.is_some_and(|name| self.program() == name || (self.has(name) && !is_client(self.program())))
    }

    fn has(&self, word: &str) -> bool {
        self.words.iter().any(|own| own == word)
    }

    pub fn is_waived(&self, all: &[Self]) -> bool {
        self.inherits(all, |context| context.how == Use::Waived, CALLS)
    }

    /// Whether this holds of its own context, or of that of each call of its function.
    fn inherits(&self, all: &[Self], holds: fn(&Context) -> bool, depth: usize) -> bool {
        let mut calls = all.iter().filter(|site| site.calls(self.function.as_deref())).peekable();
        holds(&self.context)
            || (depth > 0 && calls.peek().is_some() && calls.all(|call| call.inherits(all, holds, depth - 1)))
    }
}

/// Whether a command follows something until it is stopped. Elsewhere `-f` names a file, and `-w` waits for an end.
pub fn is_endless(words: &[String]) -> bool {
    let has = |any: &[&str]| words.iter().any(|own| any.contains(&own.trim_end_matches("=true")));
    (has(&["logs", "tail"]) && has(&["-f", "-F", "--follow"]))
        || (has(&["get", "events"]) && has(&["-w", "-Aw", "--watch", "--watch-only"]))
        || has(&["port-forward", "proxy"])
}

/// Whether it is a kubectl or a helm that ends by itself, with an answer. What runs in a container may have no end.
pub fn gives_answer(words: &[String]) -> bool {
    words.iter().any(|word| is_client(word)) && !is_endless(words) && !words.iter().any(|word| word == "--")
}

pub fn is_test(program: &str) -> bool {
    is_grep(program) || ["test", "[", "[[", "((", "diff", "cmp", "expr", "pgrep"].contains(&program)
}

pub fn is_client(word: &str) -> bool {
    ["kubectl", "helm"].contains(&program_name(word))
}
