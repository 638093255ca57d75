//! How a finding can be mended in its file. A part of the findings' stored format.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[derive(strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Safety {
    /// It keeps the author's intent and raises no other finding, also where the original is deployed
    Safe,
    /// It is a decision, or may cause another pitfall
    #[default]
    Unsafe,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Edit {
    pub safety: Safety,
    /// To be made in this order.
    pub changes: Vec<Operation>,
    /// The same as text. None if that would hold any of the user's.
    #[serde(skip)]
    pub replacements: Vec<Replacement>,
}

/// An operation of a JSON patch, on the document or the item of a list that starts at `line`.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Operation {
    pub file: String,
    pub line: usize,
    pub op: String,
    pub from: Option<String>,
    pub path: String,
    /// Left out if it may be a secret.
    pub value: Option<Json>,
}

#[derive(Clone, Debug)]
pub struct Replacement {
    pub file: String,
    pub start: Cursor,
    pub end: Cursor,
    pub text: String,
}

/// Both count from 1, and columns in UTF-16 code units.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor {
    pub line: usize,
    pub column: usize,
}

impl Cursor {
    pub fn after(self, text: &str) -> Self {
        let (column, last) = text.rsplit_once('\n').map_or((self.column, text), |(_, last)| (1, last));
        Self { line: self.line + text.matches('\n').count(), column: column + last.encode_utf16().count() }
    }
}
