//! The mistakes of one scenario, collected so that all are reported together.

use std::collections::BTreeMap;

use super::{Place, limits};
use crate::expr::Mistake;
use crate::model::{Problem, shorten};

/// A message quotes the user's text, which may be of any length.
const LONGEST: usize = 400;

#[derive(Default)]
pub struct Problems {
    /// By file, position and message: a step that several cases share is wrong only once.
    found: BTreeMap<(String, usize, String), Problem>,
    /// The `call` steps that lead to what is being checked, the outermost first.
    pub callers: Vec<Place>,
}

impl Problems {
    pub fn add(&mut self, place: &Place, message: impl Into<String>) {
        self.help(place, message, None::<String>);
    }

    /// With help that is always there.
    pub fn advise(&mut self, place: &Place, message: impl Into<String>, help: impl Into<String>) {
        self.help(place, message, Some(help));
    }

    pub fn help(&mut self, place: &Place, message: impl Into<String>, help: Option<impl Into<String>>) {
        if !self.is_full() {
            let shown = |text: String| shorten::start(place.cleared(&text), LONGEST);
            let message: String = shown(message.into());
            let entry = self.found.entry((place.file.name.clone(), place.range.start, message.clone()));
            entry.or_insert_with(|| {
                let problem: Problem = place.problem(message).help(help.map(|it| shown(it.into())));
                called_from(problem, &self.callers)
            });
        }
    }

    /// A mistake in a part of `value`, the scalar written at `place`.
    pub fn inside(&mut self, place: &Place, value: &str, Mistake { range, message, help }: Mistake) {
        if !self.is_full() {
            self.help(&place.within(value, range), message, help);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    pub fn is_full(&self) -> bool {
        self.found.len() > limits::PROBLEMS
    }

    /// In the order of the file.
    pub fn finish(self) -> Vec<Problem> {
        let shown = self.found.into_iter().enumerate().map(|(index, ((file, ..), problem))| match index {
            ..limits::PROBLEMS => problem,
            _ => Problem::new(format!("{file} has more mistakes than the {index} shown")),
        });
        shown.collect()
    }
}

/// `callers` start with the outermost. They say more than an import does.
pub fn called_from(problem: Problem, callers: &[Place]) -> Problem {
    let Some(outermost) = callers.first() else { return problem };
    let calls = callers.iter().rev().map(|place| format!("called from {}", place.source()));
    Problem { trace: calls.chain(outermost.trace()).collect(), ..problem }
}
