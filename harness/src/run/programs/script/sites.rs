//! A command's place in its script, and the exit codes that it may have there.

use crate::spec::script::program_name;

/// 128 and SIGPIPE: its reader had read enough.
const BROKEN_PIPE: i32 = 141;
/// How far a function's callers are followed.
const CALLS: usize = 3;

/// What the script does with an exit code.
#[derive(Clone, Copy, Default, PartialEq, PartialOrd)]
pub enum Use {
    /// Nothing, so it counts on success.
    #[default]
    Needed,
    /// It goes by it, as in `if` or before `||`.
    Asked,
    /// It says that any will do, with `|| true`.
    Waived,
}

#[derive(Clone, Copy, Default)]
pub struct Context {
    pub how: Use,
    /// It runs in a subshell whose own code the shell drops.
    pub is_unseen: bool,
    /// Its output becomes a value or decides a condition, and none is an answer too.
    pub is_value: bool,
    /// It is part of a job that was started with `&`.
    pub is_job: bool,
    /// A `wait` may ask about that job alone.
    pub is_named: bool,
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

/// The program of a site that is a waiting loop.
pub const LOOP: &str = "done";
/// That of one which is a sourced file without a marked copy.
pub const UNREAD: &str = "<source>";

pub struct Site {
    /// Its line, and its file if that is a sourced one.
    pub place: String,
    /// For a loop, the number of the first site after it.
    pub end: usize,
    /// It may fail in any of these words, which a grep looks for in its errors.
    pub refusals: Vec<String>,
    pub words: Vec<String>,
    pub context: Context,
    /// The one whose body it is in.
    pub function: Option<String>,
}

impl Site {
    /// Empty for an assignment.
    pub fn program(&self) -> &str {
        self.words.first().map_or("", |word| program_name(word))
    }

    /// `all` are those of its script. `has_heard` says that a `wait` which asks about a job was told of a failure.
    pub fn allows(&self, code: i32, all: &[Self], has_heard: bool) -> bool {
        let (Context { how, is_value, may_be_cut_short, .. }, program) = (self.context, self.program());
        let has = |word: &str| self.words.iter().any(|own| own == word);
        let looks_for_program =
            ["type", "hash", "which"].contains(&program) || (program == "command" && has("-v"));
        // These say "no" with 1, and report an error with more.
        let is_test = is_grep(program)
            || ["test", "[", "[[", "((", "diff", "cmp", "expr", "pgrep"].contains(&program)
            || (program == "kubectl" && (has("can-i") || has("diff")));
        match code {
            0 | BROKEN_PIPE => true,
            _ if looks_for_program => how > Use::Needed || is_value,
            126 | 127 if program != "wait" => false,
            _ if self.is_waived(all) => true,
            _ if [LOOP, UNREAD].contains(&program) => false,
            // SIGINT, SIGKILL and SIGTERM.
            130 | 137 | 143 if self.inherits(all, |context| context.is_job, CALLS) => true,
            _ if self.context.is_named && has_heard => true,
            _ if is_test => code == 1 && (how == Use::Asked || is_value),
            // jq has these for a false result and for none.
            _ if how == Use::Asked => program != "jq" || code == 1 || code == 4,
            124 if program == "timeout" => may_be_cut_short && self.is_endless(),
            _ => may_be_cut_short && (program, code) == ("curl", 23),
        }
    }

    /// Whether it follows something until it is stopped. Elsewhere `-f` names a file, and `-w` waits for an end.
    fn is_endless(&self) -> bool {
        let has = |any: &[&str]| self.words.iter().any(|own| any.contains(&own.trim_end_matches("=true")));
        (has(&["logs", "tail"]) && has(&["-f", "-F", "--follow"]))
            || (has(&["get", "events"]) && has(&["-w", "-Aw", "--watch", "--watch-only"]))
            || has(&["port-forward", "proxy"])
    }

    pub fn is_waived(&self, all: &[Self]) -> bool {
        self.inherits(all, |context| context.how == Use::Waived, CALLS)
    }

    pub fn asks_about_job(&self) -> bool {
        self.program() == "wait" && self.words.len() == 2 && self.context.how > Use::Needed
    }

    /// Whether this holds of its own context, or of that of each call of its function.
    fn inherits(&self, all: &[Self], holds: fn(&Context) -> bool, depth: usize) -> bool {
        let mut calls = all.iter().filter(|site| self.function.as_deref() == Some(site.program())).peekable();
        holds(&self.context)
            || (depth > 0 && calls.peek().is_some() && calls.all(|call| call.inherits(all, holds, depth - 1)))
    }
}

pub fn is_grep(program: &str) -> bool {
    ["grep", "egrep", "fgrep"].contains(&program)
}
