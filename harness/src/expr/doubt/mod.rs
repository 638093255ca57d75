//! Reasons to think that an expression is true only by accident.
//!
//! Two looks find them. `infer` reads an expression against the `Shape`s of its names, and so sees every branch.
//! `hooks` looks on as it runs, and so sees values that no schema describes.

mod compare;
mod example;
pub mod fields;
mod hooks;
mod infer;
mod kinds;
mod library;
mod locate;
pub mod openapi;
mod shape;
mod text;

use std::ops::Range;

pub use self::hooks::{Sighting, run, run_lazily, unknown};
pub use self::infer::Shapes;
pub use self::shape::Shape;
use super::{EvalError, Expression, ExpressionId, tree};
use crate::model::DoubtKind;

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub message: String,
    pub help: String,
    pub expression: ExpressionId,
    /// In that expression's text.
    pub range: Range<usize>,
    pub(super) node: u64,
}

/// A doubt that has no place yet.
#[derive(Clone, Debug)]
pub struct Why {
    pub kind: DoubtKind,
    pub message: String,
    pub help: String,
}

impl Why {
    fn new(kind: DoubtKind, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { kind, message: message.into(), help: help.into() }
    }

    pub fn at(self, expression: &Expression, node: u64) -> Doubt {
        let Self { kind, message, help } = self;
        let range = locate::range(expression, node);
        Doubt { kind, message, help, expression: expression.id(), range, node }
    }
}

/// `is_all` is false for the other ways to say "every item", such as `!l.exists(x, !ok(x))`.
pub fn nothing(is_all: bool) -> Why {
    let what = if is_all { "`all()`" } else { "this claim about every item" };
    Why::new(
        DoubtKind::Empty,
        format!("{what} held only because its list is empty"),
        "say how many there are; or, if none will do, write `size(l) == 0 || l.all(...)`, or `!l.exists(...)` of what is forbidden",
    )
}

pub fn never_held(expression: &Expression, node: u64, watch: &str) -> Doubt {
    let why = Why::new(
        DoubtKind::Empty,
        format!("`all()` read `{watch}`, which never held an object"),
        format!("wait for one, or mend the query; if that is the point, write `may-stay-empty: [{watch}]`"),
    );
    why.at(expression, node)
}

pub fn absorbed(error: &EvalError) -> Why {
    Why::new(
        DoubtKind::HiddenError,
        format!("this passes over a mistake in one of its operands ({error})"),
        "mend that operand; if its type varies, ask first: `type(x) == int && x > 0`",
    )
}

pub fn failed_output(expression: &Expression, name: &str) -> Doubt {
    let why = Why::new(
        DoubtKind::Command,
        "the command failed, and this reads its output as if it had not",
        format!("read `{name}.code` or `{name}.stderr` as well"),
    );
    Doubt { range: expression.find(name), ..why.at(expression, 0) }
}
