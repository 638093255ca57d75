//! Finds the failures that a shell passes over: before a pipe, inside `$( )`, after `!`, before `&&`.
//!
//! No option of a shell's does that. dash has no `pipefail`, which would also fail `kubectl get | grep -q` whenever grep
//! is the quicker, and `set -e` has exceptions everywhere. So each command notes its own exit code, and is judged by its place.

mod marks;
mod sites;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use anyhow::{Context, Result, anyhow};
use itertools::Itertools;
use tempfile::TempDir;

use self::sites::{Site, Use};
use super::usage;
use crate::host::process::{Exec, Output, Status};
use crate::spec::Arguments;

/// The start of the line that is added to a script's standard error.
pub const REMARK: &str = "kubelore: ";

/// One run of a shell's program.
pub struct Marked {
    /// What the shell is to run.
    pub text: String,
    written: String,
    sites: Vec<Site>,
    dir: TempDir,
}

impl Marked {
    /// It keeps its notes in a folder under `parent`.
    pub fn new(written: &str, parent: &Path) -> Result<Self> {
        let (text, sites) =
            marks::mark(written).map_err(|error| anyhow!("cannot read the script: {}", error.message))?;
        let dir = TempDir::with_prefix_in("script-", parent)
            .and_then(|dir| {
                std::fs::write(dir.path().join("marks.sh"), include_str!("marks.sh")).map(|()| dir)
            })
            .with_context(|| format!("cannot write in {}", parent.display()))?;
        Ok(Self { text, written: written.to_owned(), sites, dir })
    }

    pub fn prepare(&self, command: Exec) -> Exec {
        command.env("KUBELORE_SCRIPT", self.dir.path())
    }

    /// A script that has passed over a failure gets that failure's code, and a line that names it.
    ///
    /// `is_cut_off` tells kubectl's words for a server that it cannot reach.
    pub fn review(&self, mut output: Output, is_cut_off: impl Fn(&str) -> bool) -> Output {
        // A script that fails has told why, unless a `!` has ended it.
        let is_untold = |number: usize| {
            output.code() == Some(0) || (output.code() == Some(1) && self.sites[number].program() == "!")
        };
        let mut untold = self.ends().into_iter().filter(|(number, _)| is_untold(*number));
        let found = untold.find_map(|(number, code)| Some((code, self.remark(number, code, &is_cut_off)?)));
        if let Some((code, remark)) = found {
            let gap = if output.stderr.is_empty() || output.stderr.ends_with('\n') { "" } else { "\n" };
            output.stderr = format!("{}{gap}{remark}\n", output.stderr);
            output.status = Status::Ended(ExitStatus::from_raw(code << 8));
        }
        output
    }

    /// The number and the code of each failure that counts, in their order.
    fn ends(&self) -> Vec<(usize, i32)> {
        let notes = std::fs::read_to_string(self.dir.path().join("codes")).unwrap_or_default();
        let read = |line: &str| -> Option<(usize, i32)> {
            let (number, code) = line.split_once(' ')?;
            Some((number.parse().ok().filter(|it| *it < self.sites.len())?, code.parse().ok()?))
        };
        let last: HashMap<usize, i32> = notes.lines().filter_map(read).collect();
        let failures = notes.lines().filter_map(read).filter(|(_, code)| *code != 0).unique();
        failures
            .filter(|(number, code)| last[number] == *code || !self.sites[*number].is_retried(&self.sites))
            .collect()
    }

    fn remark(&self, number: usize, code: i32, is_cut_off: impl Fn(&str) -> bool) -> Option<String> {
        let site: &Site = &self.sites[number];
        let line = self.written[..site.start].matches('\n').count() + 1;
        let subject = match site.program() {
            "" => format!("{REMARK}the assignment in line {line}"),
            "trap" => format!("{REMARK}before the `trap` of line {line}, the script"),
            program => format!("{REMARK}`{program}` in line {line}"),
        };
        if !site.allows(code, &self.sites) {
            if site.program() == "!" {
                return Some(format!("{REMARK}the command after the `!` in line {line} succeeded"));
            }
            let advice = match (code, site.context.how) {
                (126 | 127, _) => "; `command -v NAME` asks whether there is a program",
                (_, Use::Needed) => "; if it may fail, write `{ COMMAND || true; }` or `if`",
                _ => ", which is an error and no answer",
            };
            return Some(format!("{subject} exited with {code}{advice}"));
        }
        let said = std::fs::read_to_string(self.dir.path().join(format!("stderr-{number}"))).ok()?;
        let arguments = Arguments(site.words.rsplit(|word| word.ends_with("kubectl")).next()?.to_vec());
        let complaint = usage::unnamed_complaint(arguments.verb().unwrap_or_default(), &said, &[])
            .or_else(|| said.lines().find(|line| is_cut_off(line)))?;
        Some(format!("{complaint}\n{subject} never got to its job: {complaint}"))
    }
}
