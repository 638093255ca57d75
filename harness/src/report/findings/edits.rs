//! What the summary says of edits.

use crate::model::{Findings, Safety};

/// How many findings have one, and `--fix mends 1, and 2 more with --unsafe-fixes`.
pub fn summary(report: &Findings) -> (usize, String) {
    let all = || report.findings.iter().filter_map(|it| it.edit.as_ref());
    let safe = all().filter(|it| it.safety == Safety::Safe).count();
    let text = match (safe, all().count() - safe) {
        (_, 0) => format!("--fix mends {safe}"),
        (0, others) => format!("--fix --unsafe-fixes mends {others}"),
        (_, others) => format!("--fix mends {safe}, and {others} more with --unsafe-fixes"),
    };
    (all().count(), text)
}
