//! What `kubelore check` found, for a terminal and as files.

mod edits;
mod junit;
mod markdown;
mod sarif;
mod terminal;

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::files::{self, Files};
use super::paint::Paint;
use super::sort::Sort;
use super::text::count;
use crate::host::output::print;
use crate::model::{Exit, Finding, Findings, Problem, Severity};

#[derive(Clone, Debug, Default)]
pub struct FindingFiles {
    pub json: Option<PathBuf>,
    pub sarif: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
}

/// The severity is that from which a finding fails the check.
type Writer = fn(&Findings, Severity, &mut dyn Write) -> io::Result<()>;

/// [`FindingFiles`] that are known to be usable.
pub struct Usable(Files<Writer>, bool);

const STANDARD_OUTPUT: &str = "/dev/stdout";

impl FindingFiles {
    /// Finds what would go wrong at the end, before anything is read.
    pub fn prepare(&self, baseline: Option<&Path>) -> Result<Usable, Problem> {
        let json: Writer = |findings, _, out| files::json(findings, out);
        let named = |path: &Option<PathBuf>| {
            path.clone().map(|it| if it == Path::new("-") { STANDARD_OUTPUT.into() } else { it })
        };
        let wanted = [
            ("--json", named(&self.json), Sort::FindingsJson, json),
            ("--sarif", named(&self.sarif), Sort::FindingsSarif, sarif::write),
            ("--junit", named(&self.junit), Sort::FindingsJunit, junit::write),
            ("--markdown", named(&self.markdown), Sort::FindingsMarkdown, markdown::write),
        ];
        Files::check(wanted, baseline).map(|it| Usable(it, false))
    }
}

impl Usable {
    /// Something else takes standard output.
    pub fn quiet(self, is_quiet: bool) -> Self {
        Self(self.0, is_quiet)
    }

    /// Prints the findings, unless a file takes standard output, and writes every file that can be written.
    pub fn finish(&self, findings: &Findings, fail_on: Severity) -> Exit {
        if !self.1 && !self.0.has(Path::new(STANDARD_OUTPUT)) {
            print(&terminal::render(findings, Paint::stdout()));
        }
        self.0.write(|write, out| write(findings, fail_on, out))
    }
}

fn unproved(finding: &Finding) -> Option<String> {
    finding.unproved.then(|| format!("Unproved: {}", Finding::UNPROVED))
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
        edits::summary(report),
        (report.hidden_notes, format!("--notes shows {}", count(report.hidden_notes, "note"))),
    ];
    let others: String = others.iter().filter(|(n, _)| *n > 0).map(|(_, text)| format!("; {text}")).collect();
    let found = if found.is_empty() { "no findings" } else { &found };
    format!("{}: {found}{others}", count(report.objects, "object"))
}
