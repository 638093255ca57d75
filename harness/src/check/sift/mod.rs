//! From all that rules found to what is reported.

mod baseline;
mod fold;

use std::collections::HashSet;

pub use baseline::{Baseline, hide_names};

use super::Found;
use super::environment::Environment;
use super::silence;
use super::trace::{Question, trace};
use crate::model::{Finding, Findings, Severity};

pub struct Sieve<'a> {
    pub environments: &'a [Environment],
    pub notes: bool,
    pub baseline: &'a mut Baseline,
    /// What the rules find on the version that an upgrade starts from.
    pub before_upgrade: Option<Vec<Found>>,
}

impl Sieve<'_> {
    /// Returns the findings to report, in the order of their files, and notes the others in `report`.
    pub async fn sift(mut self, mut found: Vec<Found>, report: &mut Findings) -> Vec<Found> {
        let notes = self.notes;
        let is_shown = |it: &Found| notes || it.finding.severity > Severity::Note;
        let findings = |all: Vec<Found>| -> Vec<Finding> { all.into_iter().map(|it| *it.finding).collect() };
        if let Some(before) = self.before_upgrade.take() {
            let key =
                |it: &Found| (it.position, it.finding.id(), it.path.clone(), it.finding.container.clone());
            let now: HashSet<_> = found.iter().map(key).collect();
            let then = before
                .iter()
                .map(|it| (key(it), it.finding.severity))
                .collect::<std::collections::HashMap<_, _>>();
            found.retain(|it| then.get(&key(it)).is_none_or(|then| *then < it.finding.severity));
            let ended = before
                .into_iter()
                .filter(|it| !now.contains(&key(it)) && is_shown(it) && it.finding.reason.is_none());
            report.ended = findings(self.placed(ended.collect()).await);
        }
        // To find a value's place may take more runs of helm, which hidden notes are not worth.
        let shown: Vec<Found> = found.extract_if(.., |it| is_shown(it)).collect();
        let hidden = found;
        let (found, silenced): (Vec<Found>, Vec<Found>) =
            self.placed(shown).await.into_iter().partition(|it| it.finding.reason.is_none());
        let mut hidden = fold::fold(hidden, self.environments);
        hidden.retain(|it| it.finding.reason.is_none());
        let (found, known) = self.baseline.split(found);
        report.hidden_notes = hidden.len();
        report.hidden_notes_are_untraced =
            hidden.iter().any(|it| it.position.of(self.environments).made.is_some());
        // What has become a note is not gone.
        self.baseline.split(hidden);
        (report.silenced, report.known) = (findings(silenced), findings(known));
        found
    }

    /// Each at the place that decides it, and once.
    async fn placed(&self, mut all: Vec<Found>) -> Vec<Found> {
        let questions =
            all.iter().map(|it| Question { manifest: it.position.of(self.environments), path: &it.path });
        let traces = trace(&questions.collect::<Vec<Question>>()).await;
        for (Found { finding, rule, .. }, trace) in all.iter_mut().zip(traces) {
            let own = std::mem::replace(&mut finding.file, trace.file);
            (finding.line, finding.object_file) = (trace.line, Some(own).filter(|it| *it != finding.file));
            let there = trace.silences.iter().filter_map(|it| silence::read(it)).find(|it| it.covers(rule));
            finding.reason = finding.reason.take().or(there.map(|it| it.reason.to_owned()));
        }
        fold::fold(all, self.environments)
    }
}
