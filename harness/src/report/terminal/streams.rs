//! Writes that survive a reader going away, as `head` does: a run must still clean up.

use std::io::{self, Write};

use crate::model::{Exit, Problem};
use crate::report::paint::Paint;
use crate::report::{plain, problem};

pub fn print(text: &str) {
    io::stdout().write_all(text.as_bytes()).ok();
}

pub(super) fn print_aside(text: &str) {
    io::stderr().write_all(text.as_bytes()).ok();
}

/// A line on standard error.
pub fn aside(text: &str) {
    print_aside(&format!("{text}\n"));
}

pub fn fail(exit: Exit, error: &anyhow::Error) -> Exit {
    aside(&format!("error: {}", plain(&format!("{error:#}"))));
    exit
}

/// Prints mistakes in the user's input.
pub fn refuse(problems: &[Problem]) -> Exit {
    complain(problems);
    Exit::BadInput
}

pub fn complain(problems: &[Problem]) {
    let shown: Vec<_> = problems.iter().map(|each| problem(each, Paint::stderr().0)).collect();
    let total = if shown.len() > 1 { format!("\n\n{} mistakes", shown.len()) } else { String::new() };
    aside(&(shown.join("\n\n") + &total));
}
