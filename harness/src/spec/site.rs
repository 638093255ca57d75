//! Expressions and templates, each with where it is written.

use std::ops::Range;
use std::sync::Arc;

use super::{Located, Place};
use crate::expr::{Expression, Template};

pub type Cel = Located<Arc<Expression>>;
pub type Text = Located<Template>;

/// An expression at `offset` in `scalar`, which stands at `place`.
#[derive(Clone, Copy)]
pub struct Site<'a> {
    pub expression: &'a Arc<Expression>,
    pub(super) place: &'a Place,
    pub(super) scalar: &'a str,
    pub(super) offset: usize,
}

impl<'a> Site<'a> {
    pub fn of(cel: &'a Cel) -> Self {
        Self { expression: &cel.value, place: &cel.place, scalar: cel.value.text(), offset: 0 }
    }

    pub fn holes(template: &'a Template, place: &'a Place) -> impl Iterator<Item = Self> {
        let scalar = template.source();
        template.holes().map(move |(offset, expression)| Self { expression, place, scalar, offset })
    }

    pub fn in_texts(texts: impl IntoIterator<Item = &'a Text>) -> Vec<Self> {
        texts.into_iter().flat_map(|text| Self::holes(&text.value, &text.place)).collect()
    }

    /// The place of a stretch of the expression.
    pub fn within(&self, range: Range<usize>) -> Place {
        self.place.within(self.scalar, self.offset + range.start..self.offset + range.end)
    }
}
