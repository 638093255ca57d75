//! What a rule says of one finding, for whatever proves or mends it.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::input::Manifest;
use crate::expr::like::Part;

pub type Changes = Vec<(Vec<Part>, Json)>;

#[derive(Default)]
pub struct Material {
    pub found: Manifest,
    /// After the rule's `patch`.
    pub mended: Json,
    pub old: Option<Json>,
    pub others: Vec<Json>,
    pub old_others: Vec<Json>,
    /// To the stand-ins of the object.
    pub changes: Changes,
    pub vars: IndexMap<String, Json>,
}
