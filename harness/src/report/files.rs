//! The files that a command's flags ask for: checked before its work, and written after it.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde::Serialize;

use super::destination::Destination;
use super::sort::Sort;
use super::terminal::complain;
use crate::host::lock::Unfinished;
use crate::host::output;
use crate::model::{Exit, Problem};

/// Files that are known to be usable, each with the function `W` that fills it.
#[derive(Debug)]
pub(super) struct Files<W> {
    files: Vec<File<W>>,
    /// Until only streams are left. A large report may take longer than a signal leaves a program that is stuck.
    unwritten: Mutex<Option<Unfinished>>,
}

#[derive(Debug)]
struct File<W> {
    flag: &'static str,
    path: PathBuf,
    destination: Destination,
    sort: Sort,
    writer: W,
}

impl<W> Files<W> {
    /// Finds what would go wrong at the end. `wanted` has each flag with its value.
    pub fn check(
        wanted: impl IntoIterator<Item = (&'static str, Option<PathBuf>, Sort, W)>,
        baseline: Option<&Path>,
    ) -> Result<Self, Problem> {
        let baseline = baseline.and_then(|path| path.canonicalize().ok()).map(Destination::File);
        let mut files: Vec<File<W>> = Vec::new();
        for (flag, path, sort, writer) in wanted {
            let Some(path) = path else { continue };
            let destination = Destination::check(&path, sort).map_err(|error| unwritable(&path, &error))?;
            let name = path.display();
            if let Some(other) = files.iter().find(|other| other.destination == destination) {
                return Err(Problem::new(format!("{} and {flag} both name {name}", other.flag)));
            }
            if baseline.as_ref() == Some(&destination) {
                return Err(Problem::new(format!("{flag} would overwrite the baseline, {name}"))
                    .help("write another file, and move it over the baseline to accept it".to_owned()));
            }
            files.push(File { flag, path, destination, sort, writer });
        }
        // A stream may block for ever, so it comes last.
        files.sort_by_key(|file| matches!(file.destination, Destination::Stream(_)));
        Ok(Self { files, unwritten: Mutex::new(Some(Unfinished::default())) })
    }

    #[cfg(feature = "cli")]
    pub fn has(&self, path: &Path) -> bool {
        self.files.iter().any(|file| file.path == path)
    }

    /// Writes every file that can be written, and complains of the others.
    pub fn write(&self, fill: impl Fn(&W, &mut dyn Write) -> io::Result<()>) -> Exit {
        let mut exit = Exit::Success;
        for File { path, destination, sort, writer, .. } in &self.files {
            if let Destination::Stream(_) = destination {
                self.unwritten.lock().take();
                // It may be standard output.
                output::written().recv().ok();
            }
            if let Err(error) = destination.write(*sort, |out| fill(writer, out)) {
                complain(&[unwritable(path, &error)]);
                exit = Exit::Environment;
            }
        }
        self.unwritten.lock().take();
        exit
    }
}

pub(super) fn json(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut *out, value)?;
    writeln!(out)
}

fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let help = "the word after the flag is the file to write: name another, or delete this one";
    Problem::new(format!("cannot write {}: {error}", path.display()))
        .help((error.kind() == io::ErrorKind::AlreadyExists).then(|| help.to_owned()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_waits_for_a_file_and_not_for_a_stream() {
        let folder = tempfile::tempdir().unwrap();
        let wanted = [("/dev/null".into(), false), (folder.path().join("a.json"), true)];
        let files =
            Files::check(wanted.map(|(path, waits)| ("--json", Some(path), Sort::RunJson, waits)), None)
                .unwrap();
        let exit = files.write(|waits, out| {
            assert_eq!(files.unwritten.lock().is_some(), *waits);
            out.write_all(b"{}")
        });
        assert_eq!(exit, Exit::Success);
    }
}
