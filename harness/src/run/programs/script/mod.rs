//! Finds the failures that a shell passes over: before a pipe, inside `$( )`, after `!`, before `&&`.
//!
//! No option of a shell's does that. dash has no `pipefail`, which would also fail `kubectl get | grep -q` whenever grep
//! is the quicker, and `set -e` has exceptions everywhere. So each command notes its own exit code, and is judged by its place.

mod intent;
mod marks;
mod notes;
mod sites;
mod sourced;
#[cfg(test)]
mod tests;

use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::ExitStatus;

use anyhow::{Context, Result, anyhow};
use tempfile::TempDir;

use self::sites::{LOOP, Site, UNREAD, Use};
use super::usage;
use crate::host::process::{Exec, Output, Status};
use crate::spec::Arguments;

/// The start of the line that is added to a script's standard error.
pub const REMARK: &str = "kubelore: ";

/// How a step says that its script ends.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Expected {
    #[default]
    Success,
    Any,
    /// In certain words.
    Failure,
}

/// One run of a shell's program.
pub struct Marked {
    /// What the shell is to run.
    pub text: String,
    sites: Vec<Site>,
    expected: Expected,
    dir: TempDir,
}

impl Marked {
    /// It runs in `folder` with the variables `env`, and keeps its notes in a folder under `parent`.
    pub fn new(
        written: &str,
        folder: &Path,
        env: &[&str],
        expected: Expected,
        parent: &Path,
    ) -> Result<Self> {
        let (text, marks::Found { sites, files, .. }) = marks::mark(written, folder, env, expected)
            .map_err(|error| anyhow!("cannot read the script: {}", error.message))?;
        let write = || -> std::io::Result<TempDir> {
            let dir = TempDir::with_prefix_in("script-", parent)?;
            std::fs::write(dir.path().join("marks.sh"), include_str!("marks.sh"))?;
            for (index, file) in files.iter().enumerate() {
                std::fs::write(dir.path().join(format!("{index}.sh")), &file.marked)?;
                std::fs::write(dir.path().join(format!("{index}.sh.written")), &file.written)?;
            }
            Ok(dir)
        };
        let dir = write().with_context(|| format!("cannot write in {}", parent.display()))?;
        Ok(Self { text, sites, expected, dir })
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
        let notes = std::fs::read_to_string(self.dir.path().join("codes")).unwrap_or_default();
        let failures = notes::failures(&notes, &self.sites);
        let has_heard: bool = failures.iter().any(|(number, _)| self.sites[*number].asks_about_job());
        let mut untold = failures.iter().copied().filter(|(number, _)| is_untold(*number));
        let found = untold
            .find_map(|(number, code)| Some((code, self.remark(number, code, has_heard, &is_cut_off)?)));
        if self.expected != Expected::Success && (output.failed() || found.is_some()) {
            self.show_cause(&mut output.stderr, &failures);
        }
        if let Some((code, remark)) = found {
            add_line(&mut output.stderr, &remark);
            output.status = Status::Ended(ExitStatus::from_raw(code << 8));
        }
        output
    }

    /// The step judges a failure by `stderr`. So that loses the errors which the script waives, and gets the mistakes which it hides.
    fn show_cause(&self, stderr: &mut String, failures: &[(usize, i32)]) {
        let (waived, counted): (Vec<usize>, Vec<usize>) =
            failures.iter().map(|(number, _)| *number).partition(|it| self.sites[*it].is_waived(&self.sites));
        for said in waived.into_iter().map(|it| self.said(it)).filter(|_| self.expected == Expected::Failure)
        {
            if !said.trim().is_empty() && !counted.iter().any(|it| self.said(*it).contains(&said)) {
                *stderr = stderr.replace(&said, "");
            }
        }
        for number in counted {
            let said: String = self.said(number);
            if let Some(line) = mistake(&self.sites[number], &said).filter(|it| !stderr.contains(it)) {
                add_line(stderr, line);
            }
        }
    }

    /// The errors of a command that has failed, if they were kept.
    fn said(&self, number: usize) -> String {
        std::fs::read_to_string(self.dir.path().join(format!("stderr-{number}"))).unwrap_or_default()
    }

    fn remark(
        &self,
        number: usize,
        code: i32,
        has_heard: bool,
        is_cut_off: impl Fn(&str) -> bool,
    ) -> Option<String> {
        let site: &Site = &self.sites[number];
        let place: &str = &site.place;
        let subject = match site.program() {
            "" => format!("{REMARK}the assignment in {place}"),
            "trap" => format!("{REMARK}before the `trap` of {place}, the script"),
            program => format!("{REMARK}`{program}` in {place}"),
        };
        let said: String = if site.is_waived(&self.sites) && site.context.how != Use::Asked {
            String::new()
        } else {
            self.said(number)
        };
        let is_sought = site.refusals.iter().any(|words| said.to_lowercase().contains(words));
        if !is_sought && !site.allows(code, &self.sites, has_heard) {
            match site.program() {
                "!" => return Some(format!("{REMARK}the command after the `!` in {place} succeeded")),
                LOOP => {
                    return Some(format!(
                        "{REMARK}the loop in {place} ran out of rounds; if it may, write `done || true`"
                    ));
                }
                UNREAD => {
                    return Some(format!(
                        "{REMARK}cannot judge the file that {place} sources; give its path from the scenario's folder"
                    ));
                }
                _ => {}
            }
            let advice = match (code, site.context.how) {
                (126 | 127, _) => "; `command -v NAME` asks whether there is a program",
                (_, Use::Needed) => "; if it may fail, write `{ COMMAND || true; }` or `if`",
                _ => ", which is an error and no answer",
            };
            return Some(format!("{subject} exited with {code}{advice}"));
        }
        let complaint = mistake(site, &said).or_else(|| said.lines().find(|line| is_cut_off(line)))?;
        Some(format!("{complaint}\n{subject} never got to its job: {complaint}"))
    }
}

/// The line among its errors which says that it never got to its job.
fn mistake<'a>(site: &Site, said: &'a str) -> Option<&'a str> {
    let arguments = Arguments(site.words.rsplit(|word| word.ends_with("kubectl")).next()?.to_vec());
    usage::unnamed_complaint(arguments.verb().unwrap_or_default(), said, &[]).or_else(|| {
        let is_kubectl =
            site.words.iter().any(|word| word.ends_with("kubectl")) || site.program().starts_with('$');
        usage::unnamed_error(&arguments, said, &[]).filter(|_| is_kubectl)
    })
}

fn add_line(text: &mut String, line: &str) {
    let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    text.extend([gap, line, "\n"]);
}
