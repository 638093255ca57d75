//! The structure of a shell's program. Each range is one of bytes in its text.

use std::collections::BTreeMap;
use std::ops::Range;

#[derive(Default)]
pub struct Tree {
    pub list: List,
    /// What `$( )`, backquotes and `<( )` hold, by the start of the command in whose words or input they are.
    pub substitutions: BTreeMap<usize, Vec<List>>,
    /// The starts of the commands with backquotes whose text the shell changes before it runs it.
    pub unread: Vec<usize>,
    /// The text of each here-document, by the start of its command.
    pub documents: BTreeMap<usize, Range<usize>>,
    /// Each `NAME=VALUE`, also after `local` and its kin.
    pub assignments: Vec<Range<usize>>,
    /// Each `&>` with its file.
    pub joint_redirections: Vec<Range<usize>>,
    /// The starts of the words that are not the first of their command.
    pub later_words: Vec<usize>,
    pub comments: Vec<Range<usize>>,
}

pub type List = Vec<Statement>;

/// Pipelines with `&&` or `||` between them.
pub struct Statement {
    pub range: Range<usize>,
    pub pipelines: Vec<Pipeline>,
    /// It ends in `&`.
    pub is_async: bool,
}

pub struct Pipeline {
    pub range: Range<usize>,
    pub follows_or: bool,
    pub is_negated: bool,
    pub commands: Vec<Command>,
}

pub struct Command {
    pub range: Range<usize>,
    pub body: Body,
}

pub enum Body {
    /// The program and its arguments, without assignments and redirections.
    Simple(Vec<Range<usize>>),
    /// In braces or in parentheses.
    Group(List),
    /// `if` and `case`.
    Branches {
        /// The word that a `case` goes by.
        subject: Option<Range<usize>>,
        conditions: Vec<List>,
        branches: Vec<List>,
    },
    Loop {
        condition: List,
        body: List,
    },
    Function {
        name: Range<usize>,
        body: Box<Command>,
    },
}

/// Why a text is no program.
#[derive(Debug)]
pub struct Unreadable {
    pub at: usize,
    pub message: String,
}

/// The words of each, at any depth, apart from those in substitutions.
pub fn simple_commands(list: &[Statement]) -> Vec<&[Range<usize>]> {
    list.iter().flat_map(Statement::simple_commands).collect()
}

impl Statement {
    pub fn simple_commands(&self) -> Vec<&[Range<usize>]> {
        self.pipelines.iter().flat_map(|it| &it.commands).flat_map(Command::simple_commands).collect()
    }
}

impl Command {
    /// None unless it is a simple one.
    pub fn words(&self) -> &[Range<usize>] {
        if let Body::Simple(words) = &self.body { words } else { &[] }
    }

    pub fn simple_commands(&self) -> Vec<&[Range<usize>]> {
        match &self.body {
            Body::Simple(words) => vec![words.as_slice()],
            Body::Group(list) => simple_commands(list),
            Body::Branches { conditions, branches, .. } => {
                conditions.iter().chain(branches).flat_map(|list| simple_commands(list)).collect()
            }
            Body::Loop { condition, body } => [simple_commands(condition), simple_commands(body)].concat(),
            Body::Function { body, .. } => body.simple_commands(),
        }
    }
}
