//! Executes a plan's cases on real clusters, and emits run events.
//!
//! A member imports only those before it:
//!
//! | member | its job |
//! |---|---|
//! | `fault` | why an attempt did not pass |
//! | `input` | the files that a command reads |
//! | `secrets` | learns what is secret, and hides it |
//! | `settings` | how to run |
//! | `health`, `pod_security` | what a cluster is fit for |
//! | `namespace` | creates one, and waits for it |
//! | `programs` | kubectl, scripts and the user's programs |
//! | `restore` | finds what a case did outside its namespace, and undoes it |
//! | `prepared` | a `before-all` as its users know it |
//! | `runner` | what the attempts on one cluster share |
//! | `features` | tries what the cluster does |
//! | `tidy` | when a run undoes what |
//! | `permit` | `locks` and `alone` between processes |
//! | `entry` | from the settings to a runner |
//! | `fixture` | what the steps of one attempt work with |
//! | `verb` | plays steps |
//! | `attempt` | the parts of an attempt: its needs, phases, verdict and teardown |
//! | `preparation` | plays `before-all` and `after-all` |
//! | `case` | one attempt of a case, from its permit to its report |
//! | `schedule` | the cases on one cluster, side by side |
//! | `clusters` | the clusters of one version |
//! | `versions` | the runs of a command |
//! | `visit` | a namespace that a Rust test keeps |
//! | `practice` | an exercise, whose namespace outlasts the process |

mod attempt;
mod case;
mod clusters;
mod entry;
mod fault;
mod features;
mod fixture;
mod health;
mod input;
mod namespace;
mod permit;
mod pod_security;
#[cfg(feature = "cli")]
pub mod practice;
mod preparation;
mod prepared;
mod programs;
mod restore;
mod runner;
mod schedule;
mod secrets;
mod settings;
mod tidy;
mod verb;
mod versions;
mod visit;

pub use preparation::prepare_for_others;
pub use programs::mark_for_a_script;
pub use secrets::Secrets;
pub use settings::{Control, Settings};
pub use versions::{each, once};
pub use visit::Visit;
