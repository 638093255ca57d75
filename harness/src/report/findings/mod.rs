//! What `kubelore check` found, for a terminal and as files.

mod junit;
mod markdown;
mod sarif;
mod terminal;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::destination::Destination;
use super::outputs::{baseline_at_risk, unwritable};
use super::paint::Paint;
use super::sort::Sort;
use super::terminal::complain;
use super::text::count;
use crate::host::output::{self, print};
use crate::model::{Exit, Findings, Problem, Severity};

#[derive(Clone, Debug, Default)]
pub struct FindingFiles {
    pub json: Option<PathBuf>,
    pub sarif: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
}

/// The severity is that from which a finding fails the check.
type Writer = fn(&Findings, Severity, &mut dyn Write) -> io::Result<()>;

struct File {
    flag: &'static str,
    path: PathBuf,
    destination: Destination,
    sort: Sort,
    write: Writer,
}

/// [`FindingFiles`] that are known to be usable.
pub struct Usable(Vec<File>);

const STANDARD_OUTPUT: &str = "/dev/stdout";

impl FindingFiles {
    /// Finds what would go wrong at the end, before anything is read.
    pub fn prepare(&self, baseline: Option<&Path>) -> Result<Usable, Problem> {
        let json: Writer = |findings, _, out| writeln!(out, "{}", serde_json::to_string_pretty(findings)?);
        let wanted = [
            ("--json", &self.json, Sort::FindingsJson, json),
            ("--sarif", &self.sarif, Sort::FindingsSarif, sarif::write),
            ("--junit", &self.junit, Sort::FindingsJunit, junit::write),
            ("--markdown", &self.markdown, Sort::FindingsMarkdown, markdown::write),
        ];
        let mut files: Vec<File> = Vec::new();
        for (flag, path, sort, write) in wanted {
            let Some(path) = path else { continue };
            let path = if path == "-" { STANDARD_OUTPUT.into() } else { path.clone() };
            let destination = Destination::check(&path, sort).map_err(|error| unwritable(&path, &error))?;
            if let Some(other) = files.iter().find(|other| other.destination == destination) {
                return Err(Problem::new(format!("{} and {flag} both name {}", other.flag, path.display())));
            }
            if baseline.is_some_and(|baseline| destination.replaces(baseline)) {
                return Err(baseline_at_risk(flag, &path));
            }
            files.push(File { flag, path, destination, sort, write });
        }
        Ok(Usable(files))
    }
}

impl Usable {
    /// Prints the findings, unless a file takes standard output, and writes every file that can be written.
    pub fn finish(&self, findings: &Findings, fail_on: Severity) -> Exit {
        if self.0.iter().all(|file| file.path != Path::new(STANDARD_OUTPUT)) {
            print(&terminal::render(findings, Paint::stdout()));
        }
        output::written().recv().ok();
        let unwritten = self.0.iter().filter_map(|File { path, destination, sort, write, .. }| {
            destination
                .write(*sort, |out| write(findings, fail_on, out))
                .err()
                .map(|error| complain(&[unwritable(path, &error)]))
        });
        if unwritten.count() > 0 { Exit::Environment } else { Exit::Success }
    }
}

/// `12 objects: 1 error, 2 warnings; 1 silenced`.
fn summary(report: &Findings) -> String {
    let counts = report.findings.iter().counts_by(|it| it.severity).into_iter().sorted().rev();
    let found = counts.map(|(severity, n)| count(n, &severity.to_string())).join(", ");
    let others = [
        (report.problems.len(), "some input could not be checked".into()),
        (report.silenced.len(), format!("{} silenced", report.silenced.len())),
        (report.known.len(), format!("{} in the baseline", report.known.len())),
        (report.ended.len(), format!("{} ended by the upgrade", report.ended.len())),
        (report.hidden_notes, format!("--notes shows {}", count(report.hidden_notes, "note"))),
    ];
    let others: String = others.iter().filter(|(n, _)| *n > 0).map(|(_, text)| format!("; {text}")).collect();
    format!(
        "{}: {}{others}",
        count(report.objects, "object"),
        if found.is_empty() { "no findings" } else { &found }
    )
}
