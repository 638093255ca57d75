//! Finds pitfalls in manifests, by the rules of scenarios, and proves them on a cluster.
//!
//! `input` reads manifests, `group` relates them to each other, and `judge` asks each rule of each object. `examples`
//! holds a rule to its cases, and `prove` turns a finding into a scenario.

mod defaults;
mod examples;
mod group;
pub mod input;
mod judge;
mod kinds;
mod names;
mod path;
mod prove;
mod rules;
mod selector;
mod sift;
mod silence;

pub use examples::hold_to_cases;
pub use group::Groups;
pub use judge::{Found, Judge};
pub use kinds::read_by;
pub use prove::prove;
pub use rules::rules;
pub use sift::{Sieve, baseline};

#[cfg(test)]
mod tests;
