//! Doubts that go with a value out of the steps that made it: from a procedure, a `before-all` or an exercise's start.

use serde::{Deserialize, Serialize};

use super::Expression;
use super::doubt::{Doubt, Why};
use crate::model::DoubtKind;

/// It has no place, since its expression may be in another process. It is shown where the value is read.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Carried {
    kind: DoubtKind,
    message: String,
    help: String,
    /// The keys that lead to the doubted part of the value.
    path: Vec<String>,
}

impl Carried {
    pub(super) fn of(Doubt { kind, message, help, .. }: &Doubt) -> Self {
        Self { kind: *kind, message: message.clone(), help: help.clone(), path: Vec::new() }
    }

    pub(super) fn of_failed_output() -> Self {
        Self {
            kind: DoubtKind::Command,
            message: "the command failed, and this reads its output as if it had not".into(),
            help: "read its `code` or `stderr` in the same expression".into(),
            path: vec!["stdout".into()],
        }
    }

    /// For a map that has the value under `key`.
    pub fn under(mut self, key: &str) -> Self {
        self.path.insert(0, key.to_owned());
        self
    }

    /// If `expression` may read the doubted part of `name`.
    pub(super) fn in_reader(&self, expression: &Expression, name: &str) -> Option<Doubt> {
        let is_of_output = self.path.last().is_some_and(|key| key == "stdout");
        let asks_how = is_of_output && [".code", ".stderr"].iter().any(|it| expression.text().contains(it));
        let is_read = self.path.first().is_none_or(|key| expression.reads(name, key));
        let why = Why { kind: self.kind, message: self.message.clone(), help: self.help.clone() };
        let mut doubt = (is_read && !asks_how).then(|| why.at(expression, 0))?;
        doubt.range = expression.find(name);
        Some(doubt)
    }
}
