//! Finds the failures that a shell passes over: before a pipe, inside `$( )`, after `!`, before `&&`.
//!
//! No option of a shell's does that. dash has no `pipefail`, which would also fail `kubectl get | grep -q` whenever grep
//! is the quicker, and `set -e` has exceptions everywhere. So each command notes its own exit code, and is judged by its place.

mod found;
mod handover;
mod helper;
mod intent;
mod marks;
mod notes;
mod questions;
mod review;
mod sites;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use tempfile::TempDir;

pub use self::found::{Expected, Facts, Found};
use self::handover::{Handover, without_notes};
pub use self::helper::serve as mark_for_a_script;
use self::marks::Origin;
pub use self::review::REMARK;
use crate::host::helper::Job;
use crate::host::process::{Output, Status};
use crate::host::retry;
use crate::spec::script::Source;

/// One run of a shell's program.
pub struct Marked {
    /// What the shell is to run.
    pub text: String,
    /// Where that goes, if a command hands it on.
    pub source: Option<Source>,
    is_in_container: bool,
    dir: TempDir,
}

impl Marked {
    /// Its notes get a folder under `parent`.
    pub fn of_script(text: &str, found: Found, parent: &Path) -> Result<Self> {
        Self::new(text, Origin::Shell, None, found, parent)
    }

    /// If this command gives a shell a text that needs marks. Refuses one whose failure could not be seen.
    pub fn of_command(
        words: &[String],
        stdin: Option<&str>,
        found: Found,
        parent: &Path,
    ) -> Result<Option<Self>> {
        let Some(handover) = Handover::of(words) else { return Ok(None) };
        let text = match handover.source {
            Some(Source::Argument(index)) => &words[index],
            Some(Source::Input) => stdin.unwrap_or_default(),
            None => "",
        };
        if let Some(objection) = handover.objection(words, text) {
            bail!("this command {objection}");
        }
        let origin = Origin::of(handover.target, text);
        origin.map(|origin| Self::new(text, origin, handover.source, found, parent)).transpose()
    }

    fn new(
        written: &str,
        origin: Origin,
        source: Option<Source>,
        mut found: Found,
        parent: &Path,
    ) -> Result<Self> {
        let unwritable = || format!("cannot write in {}", parent.display());
        let dir = TempDir::with_prefix_in("script-", parent).with_context(unwritable)?;
        found.dir = std::path::absolute(dir.path())?;
        let text = marks::mark(written, origin, None, &mut found)
            .map_err(|error| anyhow!("cannot read the script: {}", error.message))?;
        let is_in_container = origin == Origin::Container;
        // A container's text has its functions in it.
        if !is_in_container {
            let helper = Job::Mark(found.dir.clone()).words()?;
            std::fs::write(found.dir.join(marks::FILE), marks::functions(&found, &helper))
                .with_context(unwritable)?;
        }
        found.save().with_context(unwritable)?;
        Ok(Self { text, source, is_in_container, dir })
    }

    pub fn has_jobs(&self) -> bool {
        !self.is_in_container && self.text.contains("_kubelore_job")
    }

    /// Waits until the jobs that it has left running have given their answers. Returns the line that names a failure.
    pub async fn late_failure(&self) -> Result<Option<String>> {
        let review = || async {
            let (found, _lock) = Found::open(self.dir.path())?;
            let (notes, output) =
                (found.notes(), Output::of(Status::Ended(ExitStatus::default()), &Default::default()));
            Ok((!found.awaits_job(&notes)).then(|| found.review(output, &notes, |_| false)))
        };
        let output = retry::poll(Duration::from_millis(20), review).await?;
        Ok(output.stderr.lines().next_back().map(|line| line.trim_start_matches(REMARK).to_owned()))
    }

    /// A script that has passed over a failure gets that failure's code, and a line that names it.
    ///
    /// `is_cut_off` tells kubectl's words for a server that it cannot reach.
    pub fn review(&self, mut output: Output, is_cut_off: impl Fn(&str) -> bool) -> Result<Output> {
        let (found, _lock) = Found::open(self.dir.path())?;
        let mut notes = found.notes();
        if self.is_in_container {
            let own: Vec<u8>;
            (own, notes) = without_notes(output.stderr.as_bytes());
            output.stderr = String::from_utf8(own)?;
        }
        Ok(found.review(output, &notes, is_cut_off))
    }
}
