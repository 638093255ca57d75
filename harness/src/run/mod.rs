//! Executes a plan's cases on real clusters, and emits run events.

mod artifacts;
mod attempt;
mod clusters;
mod features;
mod fixture;
mod health;
mod namespace;
mod permit;
mod pod_security;
#[cfg(feature = "cli")]
pub mod practice;
mod preparation;
mod programs;
mod restore;
mod runner;
mod schedule;
mod secrets;
mod settings;
mod verb;
mod versions;
mod visit;

pub use preparation::prepare_for_others;
pub use programs::mark_for_a_script;
pub use secrets::Secrets;
pub use settings::{Control, Settings};
pub use versions::{each, once};
pub use visit::Visit;
