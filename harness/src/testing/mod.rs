//! Scenario folders as `cargo test` tests, and a [`Namespace`] for a test of your own.
//!
//! For scenarios, declare a test target without the standard harness:
//!
//! ```toml
//! [[test]]
//! name = "scenarios"
//! harness = false
//! ```
//!
//! and write `tests/scenarios.rs`:
//!
//! ```no_run
//! fn main() -> std::process::ExitCode {
//!     kubelore::testing::Suite::new().folder("scenarios").run()
//! }
//! ```
//!
//! Each case is then a test named `scenario::case`, for `cargo test` and `cargo nextest run` alike. What
//! `kubelore run` takes as flags comes from variables: `KUBELORE_K8S`, `KUBELORE_JOBS`, `KUBELORE_JSON` and so on.

mod environment;
mod namespace;
mod trials;

use std::path::PathBuf;
use std::process::ExitCode;

pub use self::namespace::{Error, Namespace};
use crate::launch::launch;
use crate::report::refuse;

/// The scenarios of one test target.
#[derive(Clone, Debug, Default)]
#[must_use = "a suite does nothing until it is run"]
pub struct Suite {
    folders: Vec<PathBuf>,
}

impl Suite {
    /// A suite without scenarios.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the scenarios in a folder and below it, or one scenario file.
    ///
    /// A relative path starts at the working directory, which under Cargo is the package's root.
    pub fn folder(mut self, path: impl Into<PathBuf>) -> Self {
        self.folders.push(path.into());
        self
    }

    /// Lists or runs the tests that the command line selects, on one cluster. Listing starts none.
    ///
    /// Return its result from `main`. It takes over SIGINT, SIGTERM and SIGHUP so that it can clean up.
    ///
    /// The code is 0 if all passed, 1 if a case failed, 2 for a mistake in a scenario or a variable, 3 if the
    /// cluster did not start or a case could not be judged, and 130 after a signal.
    #[must_use = "return it from `main`, or failures go unnoticed"]
    pub fn run(self) -> ExitCode {
        launch(|runtime, cancel| {
            trials::run(&self.folders, runtime, cancel).unwrap_or_else(|problems| refuse(&problems))
        })
    }
}

/// Those that the variables give.
pub(crate) fn settings() -> anyhow::Result<crate::run::Settings> {
    Ok(environment::Environment::read_settings().map_err(|problem| anyhow::anyhow!("{problem}"))?.settings)
}
