//! What a command does with its report when it ends: files, the baseline and the exit code.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::compare::{Comparison, against};
use super::destination::Destination;
use super::paint::Paint;
use super::sort::Sort;
use super::terminal::complain;
use super::{differences, html, junit, markdown, merge};
use crate::host::output::{self, print};
use crate::model::{Exit, Problem, Report};

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub json: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
}

/// [`Outputs`] that are known to be usable.
#[derive(Debug)]
pub struct Prepared {
    files: Vec<Output>,
    baseline: Option<Report>,
}

#[derive(Debug)]
struct Output {
    format: Format,
    path: PathBuf,
    destination: Destination,
}

/// Shown as its flag.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "lowercase", prefix = "--")]
enum Format {
    Json,
    Junit,
    Markdown,
    Html,
}

impl Outputs {
    /// Finds what would go wrong at the end, before any cluster starts.
    pub fn prepare(&self) -> Result<Prepared, Problem> {
        let baseline = self.baseline.as_deref().map(baseline).transpose()?;
        let wanted = [
            (Format::Json, &self.json),
            (Format::Junit, &self.junit),
            (Format::Markdown, &self.markdown),
            (Format::Html, &self.html),
        ];
        let mut files: Vec<Output> = Vec::new();
        for (format, path) in wanted {
            let Some(path) = path.clone() else { continue };
            let destination =
                Destination::check(&path, format.sort()).map_err(|error| unwritable(&path, &error))?;
            let name = path.display();
            if let Some(other) = files.iter().find(|other| other.destination == destination) {
                return Err(Problem::new(format!("{} and {format} both name {name}", other.format)));
            }
            if self.baseline.as_ref().is_some_and(|baseline| destination.replaces(baseline)) {
                return Err(baseline_at_risk(&format.to_string(), &path));
            }
            files.push(Output { format, path, destination });
        }
        // A stream may block for ever, so it comes last.
        files.sort_by_key(|file| matches!(file.destination, Destination::Stream(_)));
        Ok(Prepared { files, baseline })
    }
}

impl Prepared {
    /// Writes every file that can be written, prints what differs from the baseline, and returns the exit code.
    pub fn finish(&self, report: &Report) -> Exit {
        let mut exit = report.exit();
        let comparison = self.baseline.as_ref().map(|baseline| against(baseline, report));
        if let Some(comparison) = &comparison {
            print(&format!("\n{}", differences::render(comparison, Paint::stdout())));
            if comparison.differs() {
                exit = exit.max(Exit::Failed);
            }
        }
        for Output { format, path, destination } in &self.files {
            if let Destination::Stream(_) = destination {
                // It may be standard output.
                output::written().recv().ok();
            }
            if let Err(error) =
                destination.write(format.sort(), |out| format.write(report, comparison.as_ref(), out))
            {
                complain(&[unwritable(path, &error)]);
                exit = exit.max(Exit::Environment);
            }
        }
        exit
    }
}

impl Format {
    fn sort(self) -> Sort {
        match self {
            Self::Json => Sort::RunJson,
            Self::Junit => Sort::RunJunit,
            Self::Markdown => Sort::RunMarkdown,
            Self::Html => Sort::RunHtml,
        }
    }

    fn write(self, report: &Report, baseline: Option<&Comparison>, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json => {
                serde_json::to_writer_pretty(&mut *out, report)?;
                writeln!(out)
            }
            Self::Junit => junit::write(report, baseline, out),
            Self::Markdown => out.write_all(markdown::render(report, baseline).as_bytes()),
            Self::Html => out.write_all(html::render(report, baseline).map_err(io::Error::other)?.as_bytes()),
        }
    }
}

fn baseline(path: &Path) -> Result<Report, Problem> {
    let report = merge(&[path.to_owned()])?;
    if report.runs.iter().all(|run| run.cases.is_empty()) {
        return Err(Problem::new(format!("the baseline {} holds no case to compare with", path.display())));
    }
    Ok(report)
}

pub(super) fn unwritable(path: &Path, error: &io::Error) -> Problem {
    let help = "the word after the flag is the file to write: name another, or delete this one";
    Problem::new(format!("cannot write {}: {error}", path.display()))
        .help((error.kind() == io::ErrorKind::AlreadyExists).then(|| help.to_owned()))
}

pub(super) fn baseline_at_risk(flag: &str, path: &Path) -> Problem {
    Problem::new(format!("{flag} would overwrite the baseline, {}", path.display()))
        .help("write another file, and move it over the baseline to accept it".to_owned())
}
