//! What a command does with its report when it ends: files, the baseline and the exit code.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::compare::{Comparison, against};
use super::files::{self, Files};
use super::paint::Paint;
use super::sort::Sort;
use super::{differences, html, junit, markdown, merge};
use crate::host::output::print;
use crate::model::{Exit, Problem, Report};

#[derive(Clone, Debug, Default)]
pub struct Outputs {
    pub json: Option<PathBuf>,
    pub junit: Option<PathBuf>,
    pub markdown: Option<PathBuf>,
    pub html: Option<PathBuf>,
    pub baseline: Option<PathBuf>,
}

type Writer = fn(&Report, Option<&Comparison>, &mut dyn Write) -> io::Result<()>;

/// [`Outputs`] that are known to be usable.
#[derive(Debug)]
pub struct Prepared {
    files: Files<Writer>,
    baseline: Option<Report>,
}

impl Outputs {
    /// Finds what would go wrong at the end, before any cluster starts.
    pub fn prepare(&self) -> Result<Prepared, Problem> {
        let baseline = self.baseline.as_deref().map(baseline).transpose()?;
        let json: Writer = |report, _, out| files::json(report, out);
        let markdown: Writer =
            |report, baseline, out| out.write_all(markdown::render(report, baseline).as_bytes());
        let html: Writer = |report, baseline, out| {
            out.write_all(html::render(report, baseline).map_err(io::Error::other)?.as_bytes())
        };
        let wanted = [
            ("--json", self.json.clone(), Sort::RunJson, json),
            ("--junit", self.junit.clone(), Sort::RunJunit, junit::write),
            ("--markdown", self.markdown.clone(), Sort::RunMarkdown, markdown),
            ("--html", self.html.clone(), Sort::RunHtml, html),
        ];
        Ok(Prepared { files: Files::check(wanted, self.baseline.as_deref())?, baseline })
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
        exit.max(self.files.write(|write, out| write(report, comparison.as_ref(), out)))
    }
}

fn baseline(path: &Path) -> Result<Report, Problem> {
    let report = merge(&[path.to_owned()])?;
    if report.runs.iter().all(|run| run.cases.is_empty()) {
        return Err(Problem::new(format!("the baseline {} holds no case to compare with", path.display())));
    }
    Ok(report)
}
