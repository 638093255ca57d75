//! From all that rules found to what is reported.

use std::path::Path;

use itertools::Itertools;

use super::Found;
use crate::model::{FINDINGS_FORMAT, Finding, Findings, Problem, Severity};

pub struct Sieve {
    pub notes: bool,
    pub baseline: Vec<Finding>,
    /// What the rules find on the version that an upgrade starts from.
    pub before_upgrade: Option<Vec<Found>>,
}

impl Sieve {
    /// Returns the findings to report, in the order of their files, and notes the others in `report`.
    pub fn sift(self, found: Vec<Found>, report: &mut Findings) -> Vec<Found> {
        let mut found = in_order(found);
        let is_shown = |it: &Finding| self.notes || it.severity > Severity::Note;
        if let Some(before) = self.before_upgrade {
            let before = in_order(before);
            let now: Vec<Finding> = found.iter().map(|it| it.finding.clone()).collect();
            found = split(found, before.iter().map(|it| &it.finding)).0;
            let ended = split(before, now.iter()).0.into_iter().map(|it| it.finding);
            report.ended = ended.filter(|it| is_shown(it) && it.reason.is_none()).collect();
        }
        let (found, silenced): (Vec<Found>, Vec<Found>) =
            found.into_iter().partition(|it| it.finding.reason.is_none());
        let (found, notes): (Vec<Found>, Vec<Found>) =
            found.into_iter().partition(|it| is_shown(&it.finding));
        let (found, known) = split(found, self.baseline.iter());
        report.hidden_notes = notes.len();
        report.silenced = silenced.into_iter().map(|it| it.finding).filter(is_shown).collect();
        report.known = known.into_iter().map(|it| it.finding).collect();
        found
    }
}

/// What two overlays have from one base is there once.
fn in_order(found: Vec<Found>) -> Vec<Found> {
    let distinct =
        found.into_iter().unique_by(|Found { finding: it, .. }| (it.identity(), it.line, it.message.clone()));
    distinct
        .sorted_by(|a, b| (&a.finding.file, a.finding.line).cmp(&(&b.finding.file, b.finding.line)))
        .collect()
}

/// Those that are new, and those that are among `earlier`. Each earlier one stands for one finding, of no higher severity.
fn split<'a>(found: Vec<Found>, earlier: impl Iterator<Item = &'a Finding>) -> (Vec<Found>, Vec<Found>) {
    let mut left = earlier.map(|it| (it.identity(), it)).into_group_map();
    let mut take = |own: &Finding, same_words: bool| {
        let all = left.get_mut(&own.identity())?;
        let fits = |it: &&Finding| it.severity >= own.severity && (!same_words || it.message == own.message);
        all.iter().position(fits).map(|at| all.swap_remove(at))
    };
    // So that, of two findings in one container, the new one is shown.
    let is_same: Vec<bool> = found.iter().map(|it| take(&it.finding, true).is_some()).collect();
    let mut is_same = is_same.into_iter();
    found.into_iter().partition(|it| is_same.next() == Some(false) && take(&it.finding, false).is_none())
}

/// The findings of an earlier `--json`, with those that its own baseline had.
pub fn baseline(path: &Path) -> Result<Vec<Finding>, Problem> {
    let refuse = |why: String| {
        let help: String = "`kubelore check --json FILE` writes one".into();
        Problem::new(format!("cannot read the baseline {}: {why}", path.display())).help(help)
    };
    let text = std::fs::read_to_string(path).map_err(|error| refuse(error.to_string()))?;
    let report: Findings = serde_json::from_str(text.trim_start_matches('\u{feff}'))
        .map_err(|error| refuse(error.to_string()))?;
    if report.format > FINDINGS_FORMAT {
        return Err(refuse(format!("its format is {}, which needs a newer kubelore", report.format)));
    }
    Ok([report.findings, report.known].concat())
}
