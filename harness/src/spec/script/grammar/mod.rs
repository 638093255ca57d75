//! The parser of POSIX's shell and of bash. Statements are made of words, and a word may hold statements.

mod statements;
mod words;

use self::words::Document;
use super::tree::{Tree, Unreadable};

type Parsed<T> = Result<T, Unreadable>;

#[derive(Default)]
struct Parser<'a> {
    /// Up to the end of what is being read.
    text: &'a str,
    at: usize,
    tree: Tree,
    /// The start of the command that is being read.
    owner: usize,
    /// Those that begin after this line.
    documents: Vec<Document>,
    depth: usize,
}

pub fn parse(text: &str) -> Parsed<Tree> {
    let mut parser = Parser { text, ..Parser::default() };
    let list = parser.whole()?;
    Ok(Tree { list, ..parser.tree })
}
