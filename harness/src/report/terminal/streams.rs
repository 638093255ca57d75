//! Errors and mistakes, on standard error.

use crate::host::output::aside;
use crate::model::{Doubt, Exit, Problem};
use crate::report::paint::Paint;
use crate::report::plain;
use crate::report::snippet::{problem, warnings};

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

/// Prints each doubt that has not been `told`.
pub fn warn<'a>(doubts: impl Iterator<Item = &'a Doubt>, told: &mut Vec<Doubt>) {
    warnings(doubts, told, Paint::stderr().0).iter().for_each(|warning| aside(warning));
}
