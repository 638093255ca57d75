//! Finds pitfalls in manifests, by the rules of scenarios. A front end calls [`check`].
//!
//! `input` reads manifests, `environment` says which are deployed together, `judge` asks each rule of each object, and
//! `sift` picks what is reported. `examples` holds a rule to its cases.

mod batches;
mod defaults;
mod entries;
mod environment;
mod examples;
mod fields;
mod gaps;
mod gather;
mod group;
pub mod input;
mod judge;
mod material;
pub mod mend;
mod names;
mod near_misses;
pub mod path;
mod pipeline;
mod project;
mod relations;
mod request;
mod rules;
mod sift;
mod silence;
mod stale;
mod trace;

pub use defaults::without_nulls;
pub use examples::{example, hold_to_cases};
pub use fields::{foreign_kinds, hold_to_schema};
pub use input::{Live, Values};
pub use judge::Found;
use judge::Judge;
pub use near_misses::hold_to_near_misses;
pub use pipeline::{Checked, check};
pub use project::Project;
pub use request::Request;

use crate::object::kinds;

#[cfg(test)]
pub mod tests;
