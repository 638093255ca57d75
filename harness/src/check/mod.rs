//! Finds pitfalls in manifests, by the rules of scenarios. A front end calls [`check`].
//!
//! `input` reads manifests, `group` relates them to each other, `judge` asks each rule of each object, and `sift` picks
//! what is reported. `examples` holds a rule to its cases.

mod defaults;
mod environment;
mod examples;
mod fields;
mod group;
pub mod input;
mod judge;
mod material;
pub mod mend;
mod names;
mod near_misses;
pub mod path;
mod pipeline;
mod rules;
mod sift;
mod silence;
mod trace;

pub use defaults::without_nulls;
pub use examples::{example, hold_to_cases};
pub use fields::{foreign_kinds, hold_to_schema};
pub use input::{Live, Values};
pub use judge::Found;
use judge::Judge;
pub use near_misses::hold_to_near_misses;
pub use pipeline::{Checked, Request, check};

use crate::object::kinds;

#[cfg(test)]
pub mod tests;
