//! The workflow commands by which GitHub Actions puts findings beside the lines of a pull request.

use std::path::Path;

use super::environments;
use crate::model::{Findings, Severity};
use crate::report::text::plain;

pub fn annotations(report: &Findings) -> String {
    // GitHub shows only the first ten of each level for a step.
    let found = report.findings.iter().map(|it| {
        let level = match it.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let line = it.line.map(|line| format!(",line={line}")).unwrap_or_default();
        let title = property(&format!("{} [{}]", it.object, it.id()));
        let within = environments(it, report).map(|it| format!("\nIn: {it}")).unwrap_or_default();
        let message = data(&format!("{}\nFix: {}{within}", it.message, it.fix));
        format!("::{level} file={}{line},title={title}::{message}\n", property(&from_the_root(&it.file)))
    });
    let problems = report.problems.iter().map(|it| format!("::error title=Not checked::{}\n", data(it)));
    let strict = report.not_judged.iter().filter(|_| report.is_strict);
    let strict = strict.map(|it| format!("::error title=Not judged::{}\n", data(&it.to_string())));
    found.chain(problems).chain(strict).collect()
}

/// GitHub wants the path in the repository, whatever the step's working folder is.
fn from_the_root(file: &str) -> String {
    let real = Path::new(file).canonicalize().unwrap_or_default();
    let root = real.ancestors().find(|it| it.is_absolute() && it.join(".git").exists());
    root.and_then(|it| real.strip_prefix(it).ok()).map_or(file.to_owned(), |it| it.display().to_string())
}

fn data(text: &str) -> String {
    plain(text).replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
