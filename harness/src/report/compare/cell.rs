//! All attempts of one case in one run.

use indexmap::{IndexMap, IndexSet};
use serde_json::Value;
use unicode_width::UnicodeWidthStr;

use crate::model::{CaseReport, Outcome, Run, Skip};
use crate::report::text::{crop, line};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, strum::EnumIter, strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum CellState {
    Passed,
    Failed,
    Error,
    /// The attempts disagree, in outcome or in recorded values.
    Flaky,
    #[strum(to_string = "not applicable")]
    NotApplicable,
    /// Skipped for any reason but the version.
    #[strum(to_string = "cluster lacks something")]
    Lacking,
    #[default]
    #[strum(to_string = "not run")]
    Absent,
}

impl CellState {
    pub fn sign(self) -> char {
        match self {
            Self::Passed => '✓',
            Self::Failed => '✗',
            Self::Error => '!',
            Self::Flaky => '~',
            Self::NotApplicable => '·',
            Self::Lacking => '○',
            Self::Absent => '?',
        }
    }

    pub fn words(self) -> &'static str {
        self.into()
    }

    pub fn ran(self) -> bool {
        self == Self::Passed || self.is_trouble()
    }

    pub fn is_trouble(self) -> bool {
        matches!(self, Self::Failed | Self::Error | Self::Flaky)
    }
}

#[derive(Clone, Default)]
pub struct Cell<'a> {
    pub attempts: Vec<&'a CaseReport>,
    pub state: CellState,
}

impl<'a> Cell<'a> {
    /// The cells of a run, by case id.
    pub fn all(run: &'a Run) -> IndexMap<&'a str, Self> {
        let mut cases: IndexMap<&str, Vec<&CaseReport>> = IndexMap::new();
        for case in &run.cases {
            cases.entry(&case.id).or_default().push(case);
        }
        cases.into_iter().map(|(id, attempts)| (id, Self { state: state(&attempts), attempts })).collect()
    }

    /// What sets `later` apart from this. Both must have run. Times and measures never count.
    pub fn differences(&self, later: &Self) -> Vec<Difference> {
        let (before, after) = (self.attempts[0], later.attempts[0]);
        let mut found = Vec::new();
        if self.state != later.state {
            let [before, after] = [self, later].map(|cell| cell.state.words().to_owned());
            found.push(Difference { label: None, before, after });
        }
        if [self.state, later.state].contains(&CellState::Flaky) {
            return found;
        }
        let mut values = recorded_differences(before, after);
        // A case that stopped early lacks its later values, which the outcome already says.
        values.retain(|value| found.is_empty() || (value.before != NOTHING && value.after != NOTHING));
        found.extend(values);
        found
    }

    /// Why the cell is not a plain pass, on one line.
    pub fn reason(&self) -> Option<String> {
        let given = self.attempts.iter().find_map(|case| case.reason.as_deref()).map(line);
        if self.state != CellState::Flaky {
            return given;
        }
        let passes = self.attempts.iter().filter(|case| case.outcome == Outcome::Passed).count();
        let why = given.or_else(|| variation(&self.attempts, 80)).unwrap_or_default();
        Some(format!("{passes} of {} attempts passed; {why}", self.attempts.len()))
    }
}

/// A recorded value in which attempts of one case differ, in about `width` columns.
pub fn variation(attempts: &[&CaseReport], width: usize) -> Option<String> {
    let found = attempts.iter().find_map(|case| recorded_differences(attempts[0], case).pop())?;
    Some(found.describe(width))
}

fn state(attempts: &[&CaseReport]) -> CellState {
    let first = attempts[0];
    if attempts.iter().any(|case| case.outcome != first.outcome || case.recorded != first.recorded) {
        return CellState::Flaky;
    }
    match (first.outcome, first.skip) {
        (Outcome::Passed, _) => CellState::Passed,
        (Outcome::Failed, _) => CellState::Failed,
        (Outcome::Error, _) => CellState::Error,
        (Outcome::Skipped, Some(Skip::Version)) => CellState::NotApplicable,
        (Outcome::Skipped, _) => CellState::Lacking,
    }
}

/// Stands for a value that was not recorded. It is no JSON, so no value looks like it.
const NOTHING: &str = "(not recorded)";

fn recorded_differences(before: &CaseReport, after: &CaseReport) -> Vec<Difference> {
    let labels: IndexSet<&String> = before.recorded.keys().chain(after.recorded.keys()).collect();
    let show = |value: Option<&Value>| value.map_or_else(|| NOTHING.to_owned(), Value::to_string);
    let difference = |label: &String| {
        let (before, after) = (before.recorded.get(label), after.recorded.get(label));
        (before != after).then(|| Difference {
            label: Some(line(label)),
            before: show(before),
            after: show(after),
        })
    };
    labels.into_iter().filter_map(difference).collect()
}

/// A recorded value that differs or, without a label, the outcome.
#[derive(PartialEq, Eq, Hash)]
pub struct Difference {
    label: Option<String>,
    before: String,
    after: String,
}

impl Difference {
    /// `label: before → after`, in about `width` columns.
    pub fn describe(&self, width: usize) -> String {
        let label = self.label.as_ref().map(|label| format!("{label}: ")).unwrap_or_default();
        let width = width.saturating_sub(label.width() + " → ".width());
        let [before, after] = [&self.before, &self.after].map(|value| value.chars().count());
        let half = (width / 2).max(12);
        // Two long values must not be cropped to the start that they share.
        let shared = self.before.chars().zip(self.after.chars()).take_while(|(a, b)| a == b).count();
        let skip = if before + after > width && shared > half * 2 / 3 { shared - half / 3 } else { 0 };
        let show = |value: &str, other: usize| {
            let rest: String =
                (skip > 0).then_some('…').into_iter().chain(value.chars().skip(skip)).collect();
            crop(&rest, half.max(width.saturating_sub(other - skip)))
        };
        format!("{label}{} → {}", show(&self.before, after), show(&self.after, before))
    }
}
