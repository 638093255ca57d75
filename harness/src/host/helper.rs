//! Work that needs a process of its own: this same program, started again with a job in its environment.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;
use std::process::Stdio;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use tokio::process::Child;

use super::process::Exec;
pub use super::process::JOB_VARIABLE as VARIABLE;

#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Start the containers of the order in this file.
    Start(PathBuf),
    /// Delete the shared cluster of this entry, once its users are gone.
    Reap(PathBuf),
    /// Run the `before-all` of the order in this file, and later its `after-all`.
    Prepare(PathBuf),
    /// Add marks to a text that the script with its notes in this folder hands to a shell.
    Mark(PathBuf),
}

impl Job {
    /// That of this process, if it is a helper.
    pub fn own() -> Option<Result<Self>> {
        Some(serde_json::from_str(&super::text_variable(VARIABLE)?).map_err(Into::into))
    }

    pub fn command(&self, exec: impl FnOnce(PathBuf) -> Exec) -> Result<Exec> {
        Ok(exec(program()?).env(VARIABLE, serde_json::to_string(self)?))
    }

    /// The two arguments with which `env` starts it.
    pub fn words(&self) -> Result<[String; 2]> {
        let job = format!("{VARIABLE}={}", serde_json::to_string(self)?);
        Ok([job, program()?.to_string_lossy().into_owned()])
    }

    /// Starts it so that it can outlive this process. A test runner waits for whatever holds a test's output open.
    pub fn detach(&self) -> Result<Child> {
        let mut command = self.command(Exec::new)?.command();
        command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().context("cannot start a helper process")
    }
}

fn program() -> Result<PathBuf> {
    let path = std::env::current_exe().context("cannot find this program")?;
    // A rebuild replaces the file of a running program, which Linux can still start.
    Ok(if path.exists() { path } else { format!("/proc/{}/exe", std::process::id()).into() })
}

/// Those after the program's name. With musl, Rust has none before `main`.
pub fn arguments() -> Result<Vec<OsString>> {
    if !cfg!(target_os = "linux") {
        return Ok(std::env::args_os().skip(1).collect());
    }
    let line = std::fs::read("/proc/self/cmdline")?;
    let words = line.strip_suffix(b"\0").unwrap_or_default().split(|byte| *byte == 0);
    Ok(words.skip(1).map(|word| OsString::from_vec(word.to_vec())).collect())
}
