//! Reads a shell's words, redirections and here-documents, with the commands inside them.

use std::ops::Range;

use super::{Parsed, Parser};
use crate::spec::script::tree::List;
use crate::spec::script::unquoted;

const SEPARATORS: &[u8] = b" \t\n;&|<>()";
/// Each before those that it starts with.
const REDIRECTIONS: [&str; 12] = ["<<<", "<<-", "<<", "&>>", "&>", ">>", ">&", "<&", ">|", "<>", "<", ">"];

/// A here-document whose text is still to come.
pub(super) struct Document {
    owner: usize,
    end: String,
    is_literal: bool,
    drops_tabs: bool,
}

impl<'a> Parser<'a> {
    pub fn rest(&self) -> &'a [u8] {
        self.text.as_bytes().get(self.at..).unwrap_or_default()
    }

    pub fn sees(&self, text: &str) -> bool {
        self.rest().starts_with(text.as_bytes())
    }

    pub fn sees_word(&self, word: &str) -> bool {
        self.sees(word) && self.rest().get(word.len()).is_none_or(|next| SEPARATORS.contains(next))
    }

    pub fn take(&mut self, text: &str) -> bool {
        let is_next = self.sees(text);
        self.at += if is_next { text.len() } else { 0 };
        is_next
    }

    pub fn take_word(&mut self, word: &str) -> bool {
        self.sees_word(word) && self.take(word)
    }

    fn end_of_line(&self) -> usize {
        self.at + self.rest().iter().take_while(|byte| **byte != b'\n').count()
    }

    /// And a comment.
    pub fn skip_blanks(&mut self) {
        while self.take(" ") || self.take("\t") || self.take("\\\n") {}
        if self.sees("#") {
            let comment = self.at..self.end_of_line();
            self.at = comment.end;
            self.tree.comments.push(comment);
        }
    }

    pub fn skip_lines(&mut self) -> Parsed<()> {
        self.skip_blanks();
        while self.take("\n") {
            std::mem::take(&mut self.documents).iter().try_for_each(|document| self.document(document))?;
            self.skip_blanks();
        }
        Ok(())
    }

    fn document(&mut self, Document { owner, end, is_literal, drops_tabs }: &Document) -> Parsed<()> {
        let start = self.at;
        while !self.rest().is_empty() {
            let line = self.at..self.end_of_line();
            self.at = line.end;
            self.take("\n");
            if self.text[line.clone()].trim_start_matches(|c| *drops_tabs && c == '\t') != end {
                continue;
            }
            self.tree.documents.insert(*owner, start..line.start);
            if *is_literal {
                return Ok(());
            }
            let outer = std::mem::replace(&mut self.owner, *owner);
            let read = self.inside(start..line.start, |parser| {
                while !parser.rest().is_empty() {
                    parser.piece(true)?;
                }
                Ok(())
            });
            self.owner = outer;
            return read;
        }
        // A shell would take all later commands for the document's text.
        self.lacks(&format!("a line of nothing but `{end}`"))
    }

    /// Reads a range that has been passed already.
    fn inside<T>(&mut self, range: Range<usize>, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let (text, at) = (self.text, self.at);
        (self.text, self.at) = (&text[..range.end], range.start);
        let read = read(self);
        (self.text, self.at) = (text, at);
        read
    }

    pub fn redirection(&mut self) -> Parsed<bool> {
        let start = self.at;
        self.at += self.rest().iter().take_while(|byte| byte.is_ascii_digit()).count();
        let is_word = self.sees("<(") || self.sees(">(") || (self.at > start && self.sees("&"));
        let Some(operator) = REDIRECTIONS.into_iter().find(|operator| !is_word && self.take(operator)) else {
            self.at = start;
            return Ok(false);
        };
        let target = &self.text[self.next_word()?];
        match operator {
            "<<" | "<<-" => self.documents.push(Document {
                owner: self.owner,
                end: unquoted(target),
                is_literal: target.contains(['\'', '"', '\\']),
                drops_tabs: operator == "<<-",
            }),
            "&>" | "&>>" => self.tree.joint_redirections.push(start..self.at),
            _ => {}
        }
        Ok(true)
    }

    pub fn word(&mut self) -> Parsed<Option<Range<usize>>> {
        let start = self.at;
        while let Some(next) = self.rest().first() {
            // As in `list=(a b)` and `@(a|b)`.
            let takes_parentheses = self.at > start && b"=?*+@!".contains(&self.text.as_bytes()[self.at - 1]);
            if self.take("<(") || self.take(">(") {
                self.substitution()?;
            } else if takes_parentheses && self.take("(") {
                self.parenthesised()?;
            } else if SEPARATORS.contains(next) {
                break;
            } else {
                self.piece(false)?;
            }
        }
        Ok((self.at > start).then_some(start..self.at))
    }

    /// A byte, or all that it opens.
    fn piece(&mut self, is_quoted: bool) -> Parsed<()> {
        if self.take("\\") {
            self.at = self.text.len().min(self.at + 1);
        } else if self.take("$(") {
            self.at -= 1;
            if !self.arithmetic()? {
                self.at += 1;
                self.substitution()?;
            }
        } else if self.take("${") {
            self.pieces_until("}", is_quoted)?;
        } else if self.take("`") {
            let range = self.escaped_until("`")?;
            if ["\\\\", "\\`", "\\$", "\\\""].iter().any(|it| self.text[range.clone()].contains(it)) {
                self.tree.unread.push(self.owner);
            } else {
                let list = self.inside(range, Self::whole)?;
                self.keep(list);
            }
        } else if !is_quoted && self.take("\"") {
            self.pieces_until("\"", true)?;
        } else if !is_quoted && self.take("$'") {
            self.escaped_until("'")?;
        } else if !is_quoted && self.take("'") {
            self.at += self.rest().iter().take_while(|byte| **byte != b'\'').count();
            self.demand("'")?;
        } else if !self.take("$$") {
            self.at += 1;
        }
        Ok(())
    }

    fn pieces_until(&mut self, end: &str, is_quoted: bool) -> Parsed<()> {
        self.deeper(|parser| {
            while !parser.rest().is_empty() && !parser.sees(end) {
                // Double quotes nest inside `${ }`.
                parser.piece(is_quoted && !parser.sees("\""))?;
            }
            parser.demand(end)
        })
    }

    fn escaped_until(&mut self, end: &str) -> Parsed<Range<usize>> {
        let start = self.at;
        while !self.rest().is_empty() && !self.sees(end) {
            self.at = self.text.len().min(self.at + 1 + usize::from(self.sees("\\")));
        }
        let range = start..self.at;
        self.demand(end).map(|()| range)
    }

    /// From after the opening one.
    fn parenthesised(&mut self) -> Parsed<()> {
        self.deeper(|parser| {
            while !parser.rest().is_empty() && !parser.sees(")") {
                if parser.take("(") {
                    parser.parenthesised()?;
                } else if parser.take(" ") || parser.take("\n") {
                    parser.skip_blanks();
                } else {
                    parser.piece(false)?;
                }
            }
            parser.demand(")")
        })
    }

    /// `(( ... ))`. In `((a); b)` the same start opens two subshells.
    pub fn arithmetic(&mut self) -> Parsed<bool> {
        let Some(inner) = self.rest().strip_prefix(b"((") else { return Ok(false) };
        let mut open: isize = 1;
        let close = inner.iter().position(|byte| {
            open += isize::from(*byte == b'(') - isize::from(*byte == b')');
            open == 0
        });
        if close.is_none_or(|close| inner.get(close + 1) != Some(&b')')) {
            return Ok(false);
        }
        self.at += 1;
        self.parenthesised().map(|()| true)
    }

    /// From after `$(`.
    fn substitution(&mut self) -> Parsed<()> {
        let outer = std::mem::take(&mut self.documents);
        let list = self.list()?;
        self.documents = outer;
        self.keep(list);
        self.demand(")")
    }

    fn keep(&mut self, list: List) {
        self.tree.substitutions.entry(self.owner).or_default().push(list);
    }
}
