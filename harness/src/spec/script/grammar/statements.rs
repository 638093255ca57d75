//! Reads a shell's statements.

use std::ops::Range;

use super::{Parsed, Parser};
use crate::spec::script::tree::{Body, Command, List, Pipeline, Statement, Unreadable};

const DEPTH: usize = 64;
const ENDS: [&str; 8] = ["then", "elif", "else", "fi", "do", "done", "esac", "}"];
const DECLARATIONS: [&str; 5] = ["local", "export", "declare", "typeset", "readonly"];

impl Parser<'_> {
    pub fn whole(&mut self) -> Parsed<List> {
        let list = self.list()?;
        if self.rest().is_empty() { Ok(list) } else { self.lacks("a command") }
    }

    pub fn lacks<T>(&self, what: &str) -> Parsed<T> {
        Err(Unreadable { at: self.at, message: format!("expected {what}") })
    }

    pub fn deeper<T>(&mut self, read: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == DEPTH {
            return self.lacks(&format!("no more than {DEPTH} levels"));
        }
        self.depth += 1;
        let read = read(self);
        self.depth -= 1;
        read
    }

    pub fn list(&mut self) -> Parsed<List> {
        let mut list = List::new();
        loop {
            self.skip_lines()?;
            if self.rest().is_empty()
                || [")", ";;", ";&"].iter().any(|end| self.sees(end))
                || ENDS.iter().any(|end| self.sees_word(end))
            {
                return Ok(list);
            }
            list.push(self.statement()?);
        }
    }

    fn list_until(&mut self, end: &str) -> Parsed<List> {
        let list = self.list()?;
        self.demand_word(end).map(|()| list)
    }

    fn demand_word(&mut self, word: &str) -> Parsed<()> {
        if self.take_word(word) { Ok(()) } else { self.lacks(&format!("`{word}`")) }
    }

    pub fn demand(&mut self, text: &str) -> Parsed<()> {
        if self.take(text) { Ok(()) } else { self.lacks(&format!("`{text}`")) }
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let mut pipelines = vec![self.pipeline(false)?];
        while let Some(operator) = ["&&", "||"].into_iter().find(|operator| self.take(operator)) {
            self.skip_lines()?;
            pipelines.push(self.pipeline(operator == "||")?);
        }
        let is_async = self.take("&");
        if !self.sees(";;") && !self.sees(";&") {
            self.take(";");
        }
        let range = pipelines[0].range.start..pipelines[pipelines.len() - 1].range.end;
        Ok(Statement { range, pipelines, is_async })
    }

    fn pipeline(&mut self, follows_or: bool) -> Parsed<Pipeline> {
        if self.take_word("time") {
            self.skip_blanks();
            self.take_word("-p");
            self.skip_blanks();
        }
        let (start, is_negated) = (self.at, self.take_word("!"));
        let mut commands = vec![self.command()?];
        while !self.sees("||") && (self.take("|&") || self.take("|")) {
            self.skip_lines()?;
            commands.push(self.command()?);
        }
        let range = start..commands[commands.len() - 1].range.end;
        Ok(Pipeline { range, follows_or, is_negated, commands })
    }

    /// Also passes the blanks after it.
    fn command(&mut self) -> Parsed<Command> {
        self.skip_blanks();
        let start = self.at;
        let outer = std::mem::replace(&mut self.owner, start);
        let command = self.deeper(|parser| {
            let Some(body) = parser.compound()? else { return parser.simple() };
            let mut end = parser.at;
            parser.skip_blanks();
            while parser.redirection()? {
                end = parser.at;
                parser.skip_blanks();
            }
            Ok(Command { range: start..end, body })
        });
        self.owner = outer;
        command
    }

    fn simple(&mut self) -> Parsed<Command> {
        let (start, mut end, mut words) = (self.at, self.at, Vec::new());
        loop {
            let at = self.at;
            if !self.redirection()? {
                let Some(word) = self.word()? else { break };
                self.tree.later_words.extend((at > start).then_some(at));
                let assigns = is_assignment(&self.text[word.clone()]);
                let declares = |first: &Range<usize>| DECLARATIONS.contains(&&self.text[first.clone()]);
                if assigns && words.first().is_none_or(declares) {
                    self.tree.assignments.push(word.clone());
                }
                if !words.is_empty() || !assigns {
                    words.push(word);
                }
            }
            end = self.at;
            self.skip_blanks();
        }
        match &words[..] {
            _ if end == start => self.lacks("a command"),
            [name] if self.sees("(") => {
                self.function(name.clone()).map(|body| Command { range: start..self.at, body })
            }
            _ if self.sees("(") => self.lacks("a word"),
            _ => Ok(Command { range: start..end, body: Body::Simple(words) }),
        }
    }

    fn function(&mut self, name: Range<usize>) -> Parsed<Body> {
        self.skip_blanks();
        if self.take("(") {
            self.skip_blanks();
            self.demand(")")?;
        }
        self.skip_lines()?;
        Ok(Body::Function { name, body: Box::new(self.command()?) })
    }

    fn compound(&mut self) -> Parsed<Option<Body>> {
        let start = self.at;
        let body = if self.arithmetic()? {
            Body::Simple(vec![start..start + 2, start + 2..self.at - 2])
        } else if self.take_word("[[") {
            Body::Simple(self.test()?)
        } else if self.take("(") {
            let list = self.list()?;
            self.demand(")").map(|()| Body::Group(list))?
        } else if self.take_word("{") {
            Body::Group(self.list_until("}")?)
        } else if self.take_word("if") {
            self.conditional()?
        } else if self.take_word("case") {
            self.cases()?
        } else if self.take_word("while") || self.take_word("until") {
            Body::Loop { condition: self.list_until("do")?, body: self.list_until("done")? }
        } else if self.take_word("for") || self.take_word("select") {
            self.items()?;
            Body::Loop { condition: List::new(), body: self.list_until("done")? }
        } else if self.take_word("function") {
            let name = self.next_word()?;
            self.function(name)?
        } else {
            return Ok(None);
        };
        Ok(Some(body))
    }

    /// The words of `[[ ... ]]`, in which operators are words too.
    fn test(&mut self) -> Parsed<Vec<Range<usize>>> {
        let mut words = Vec::from_iter(Some(self.at - 2..self.at));
        loop {
            while self.take(" ") || self.take("\t") || self.take("\n") || self.take("\\\n") {}
            let start = self.at;
            let is_last = self.take_word("]]");
            if !is_last && self.rest().is_empty() {
                return self.lacks("`]]`");
            } else if !is_last && self.word()?.is_none() && !self.take("&&") && !self.take("||") {
                self.at += 1;
            }
            words.push(start..self.at);
            if is_last {
                return Ok(words);
            }
        }
    }

    fn conditional(&mut self) -> Parsed<Body> {
        let (mut conditions, mut branches) = (Vec::new(), Vec::new());
        while conditions.is_empty() || self.take_word("elif") {
            conditions.push(self.list_until("then")?);
            branches.push(self.list()?);
        }
        if self.take_word("else") {
            branches.push(self.list()?);
        }
        self.demand_word("fi").map(|()| Body::Branches { subject: None, conditions, branches })
    }

    fn cases(&mut self) -> Parsed<Body> {
        let subject = Some(self.next_word()?);
        self.skip_lines()?;
        self.demand_word("in")?;
        let mut branches = Vec::new();
        loop {
            self.skip_lines()?;
            if self.take_word("esac") {
                return Ok(Body::Branches { subject, conditions: Vec::new(), branches });
            }
            self.take("(");
            loop {
                self.next_word()?;
                self.skip_blanks();
                if !self.take("|") {
                    break;
                }
            }
            self.demand(")")?;
            branches.push(self.list()?);
            if ![";;&", ";;", ";&"].iter().any(|end| self.take(end)) && !self.sees_word("esac") {
                return self.lacks("`esac`");
            }
        }
    }

    /// From after `for` to after `do`.
    fn items(&mut self) -> Parsed<()> {
        self.skip_blanks();
        if !self.arithmetic()? {
            self.next_word()?;
            self.skip_lines()?;
            if self.take_word("in") {
                self.skip_blanks();
                while self.word()?.is_some() {
                    self.skip_blanks();
                }
            }
        }
        self.skip_blanks();
        self.take(";");
        self.skip_lines()?;
        self.demand_word("do")
    }

    pub fn next_word(&mut self) -> Parsed<Range<usize>> {
        self.skip_blanks();
        self.word()?.map_or_else(|| self.lacks("a word"), Ok)
    }
}

fn is_assignment(word: &str) -> bool {
    let rest = word.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
    rest.len() < word.len()
        && (rest.starts_with('=') || rest.starts_with("+=") || (rest.starts_with('[') && rest.contains("]=")))
}
