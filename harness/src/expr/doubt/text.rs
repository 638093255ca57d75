//! What is known of a text before there is one.

use std::sync::Arc;

use itertools::Itertools;

use super::{Why, compare};
use crate::expr::quantity::Quantity;
use crate::model::{DoubtKind, did_you_mean};

#[derive(Clone, Debug, PartialEq)]
pub enum Text {
    Any,
    /// One of these, as the scenario wrote them.
    Written(Arc<[String]>),
    /// One of these, or unless it is `closed`, something quite unlike them.
    Listed {
        values: Arc<[String]>,
        closed: bool,
    },
    /// As the API server spells it.
    Quantity,
}

impl Text {
    pub fn listed(values: &str, closed: bool) -> Self {
        Self::Listed { values: values.split(' ').map(str::to_owned).collect(), closed }
    }

    /// What to write instead, if it is never `word`.
    pub fn excludes(&self, word: &str) -> Option<String> {
        match self {
            // Nothing, as in `.orValue('')`, is no attempt at a value.
            Self::Listed { values, .. } if word.is_empty() || values.iter().any(|it| it == word) => None,
            Self::Listed { values, closed: true } => Some(choices(word, values.iter())),
            Self::Listed { values, closed: false } => did_you_mean(word, values.iter()),
            Self::Any | Self::Written(_) | Self::Quantity => None,
        }
    }

    pub(super) fn against(&self, word: &str) -> Option<Why> {
        if *self == Self::Quantity && !word.is_empty() && !Quantity::is_canonical(word) {
            return Some(compare::respelled(&format!("the API server never spells a quantity `{word}`")));
        }
        let help = format!(
            "{}; for a value that only some versions have, put `string()` around the field",
            self.excludes(word)?
        );
        Some(Why::new(DoubtKind::Schema, format!("this field is never `{word}`"), help.replace("?;", "?")))
    }
}

/// `did you mean`, or else all that there is.
pub fn choices<'a>(word: &str, known: impl Iterator<Item = &'a String> + Clone) -> String {
    did_you_mean(word, known.clone()).unwrap_or_else(|| {
        let names: Vec<&str> = known.map(String::as_str).filter(|name| !name.is_empty()).collect();
        let more = if names.len() > 12 { ", ..." } else { "" };
        format!("the choices are {}{more}", names.iter().take(12).format(", "))
    })
}
