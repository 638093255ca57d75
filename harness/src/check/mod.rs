//! Finds pitfalls in manifests, by the rules of scenarios, and proves them on a cluster.
//!
//! `input` reads manifests, `group` relates them to each other, and `judge` asks each rule of each object. `examples`
//! holds a rule to its cases, and `prove` turns a finding into a scenario.

mod defaults;
mod examples;
mod fields;
mod group;
pub mod input;
mod judge;
mod kinds;
mod names;
mod near_misses;
mod path;
mod prove;
mod rules;
mod sift;
mod silence;

pub use examples::hold_to_cases;
pub use fields::{foreign_kinds, hold_to_schema};
pub use group::Groups;
pub use judge::{Found, Judge};
pub use kinds::read_by;
pub use near_misses::hold_to_near_misses;
pub use prove::prove;
pub use rules::rules;
pub use sift::{Sieve, baseline};

#[cfg(test)]
mod tests;
