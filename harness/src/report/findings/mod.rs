//! What `kubelore check` found, for a terminal and as files.

mod edits;
mod github;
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
    /// Annotations for a pull request are printed too.
    pub github: bool,
}

/// The severity is that from which a finding fails the check.
type Writer = fn(&Findings, Severity, &mut dyn Write) -> io::Result<()>;

/// [`FindingFiles`] that are known to be usable.
pub struct Usable {
    files: Files<Writer>,
    github: bool,
    is_quiet: bool,
}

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
        Files::check(wanted, baseline).map(|files| Usable { files, github: self.github, is_quiet: false })
    }
}

impl Usable {
    /// If it `is_quiet`, something else takes standard output.
    pub fn quiet(self, is_quiet: bool) -> Self {
        Self { is_quiet, ..self }
    }

    /// Prints the findings, unless a file takes standard output, and writes every file that can be written.
    pub fn finish(&self, findings: &Findings, fail_on: Severity) -> Exit {
        let annotations = if self.github { github::annotations(findings) } else { String::new() };
        if !self.is_quiet && !self.files.has(Path::new(STANDARD_OUTPUT)) {
            print(&(annotations + &terminal::render(findings, Paint::stdout())));
        } else if !annotations.is_empty() {
            // A runner reads both streams.
            super::aside(annotations.trim_end());
        }
        self.files.write(|write, out| write(findings, fail_on, out))
    }
}

fn unproved(finding: &Finding) -> Option<String> {
    finding.unproved.then(|| format!("Unproved: {}", Finding::UNPROVED))
}

/// `3 environments, 12 objects: 1 error, 2 warnings; 1 silenced. Not judged: 1 hidden or ignored path`.
fn summary(report: &Findings) -> String {
    let counts = report.findings.iter().counts_by(|it| it.severity).into_iter().sorted().rev();
    let found = counts.map(|(severity, n)| count(n, &severity.to_string())).join(", ");
    let about = if report.hidden_notes_are_untraced { "about " } else { "" };
    let others = [
        (report.problems.len(), "some input could not be checked".into()),
        (report.silenced.len(), format!("{} silenced", report.silenced.len())),
        (report.known.len(), format!("{} in the baseline", report.known.len())),
        (report.ended.len(), format!("{} ended by the upgrade", report.ended.len())),
        edits::summary(report),
        (report.hidden_notes, format!("--notes shows {about}{}", count(report.hidden_notes, "note"))),
    ];
    let others: String = others.iter().filter(|(n, _)| *n > 0).map(|(_, text)| format!("; {text}")).collect();
    let found = if found.is_empty() { "no findings" } else { &found };
    let gaps = report.not_judged.iter().counts_by(|it| it.gap).into_iter().sorted();
    let gaps = gaps.map(|(gap, n)| gap.counted(n)).join(", ");
    let gaps = if gaps.is_empty() { gaps } else { format!(". Not judged: {gaps}") };
    let judged = [count(report.environments.len(), "environment"), count(report.objects, "object")];
    format!("{}: {found}{others}{gaps}", judged.join(", "))
}

/// Those of a finding, where the check had several.
fn environments(finding: &Finding, report: &Findings) -> Option<String> {
    const MOST: usize = 5;
    let more = finding.environments.len().saturating_sub(MOST);
    let more = if more == 0 { String::new() } else { format!(" and {more} more") };
    (report.environments.len() > 1 && !finding.is_of_its_file)
        .then(|| finding.environments.iter().take(MOST).join(", ") + &more)
}
