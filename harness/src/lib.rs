//! Kubernetes folklore as executable specs, replayed on real clusters.
//!
//! The Rust API is [`testing`], which turns a folder of scenarios into `cargo test` tests, and gives a test of your
//! own a namespace. Everything else is the `kubelore` command.

// Without the command line, what only it uses is still compiled.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

#[cfg(feature = "cli")]
mod check;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
#[cfg(feature = "demo")]
mod demo;
mod expr;
mod flags;
mod helper;
mod host;
mod launch;
#[cfg(feature = "cli")]
mod lore;
mod model;
mod object;
mod observe;
mod plan;
#[cfg(feature = "cli")]
mod prove;
mod report;
mod run;
mod spec;
pub mod testing;
