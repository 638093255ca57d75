//! What has happened so far.

use std::path::PathBuf;

use indexmap::IndexMap;
use itertools::Itertools;

use crate::model::{
    CaseReport, ClusterInfo, Event, Outcome, Phase, Problem, Report, Run, ScenarioInfo, StepReport,
    did_you_mean,
};

/// One run, saved or still going, whose cases follow each other.
#[derive(Debug, Default)]
pub struct Recording {
    pub(super) cluster: ClusterInfo,
    pub(super) scenarios: IndexMap<String, ScenarioInfo>,
    pub(super) takes: Vec<RecordedCase>,
    pub(super) skipped: Vec<CaseReport>,
    /// How many cases there will be, the skipped ones too.
    planned: usize,
    pub(super) access: Access,
    progress: String,
    pub(super) notices: Vec<String>,
    pub(super) error: Option<String>,
    pub(super) complete: bool,
}

#[derive(Debug, Default)]
pub(super) enum Access {
    #[default]
    Starting,
    Live {
        kubeconfig: PathBuf,
        kubectl: PathBuf,
    },
    Saved {
        started: Option<String>,
    },
}

/// A case that ran, or runs.
#[derive(Debug)]
pub(super) struct RecordedCase {
    pub case: CaseReport,
    pub state: CaseState,
    /// How far the case's own clock has got.
    pub now: f64,
    pub cluster: ClusterInfo,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum CaseState {
    Running,
    /// Judged, with its namespace still there.
    Held,
    Ended,
}

impl Recording {
    /// An empty recording, for [`Event`]s to fill.
    pub fn live(scenarios: IndexMap<String, ScenarioInfo>) -> Self {
        Self { scenarios, ..Self::default() }
    }

    /// The first attempts of the scenarios and cases called `names`, or of all, from the last run that has them.
    pub fn saved(report: Report, names: &[String]) -> Result<Self, Problem> {
        let called = |case: &CaseReport, name: &String| case.id == *name || case.scenario() == name;
        let cases = || report.runs.iter().flat_map(|run| &run.cases);
        if let Some(name) = names.iter().find(|name| !cases().any(|case| called(case, name))) {
            let known = cases().flat_map(|case| [case.scenario(), case.id.as_str()]);
            let help = did_you_mean(name, known).unwrap_or("`kubelore report` lists its cases".into());
            return Err(Problem::new(format!("the report has no scenario or case `{name}`")).help(help));
        }
        let wanted = |case: &CaseReport| names.is_empty() || names.iter().any(|name| called(case, name));
        let playable = |run: &Run| run.cases.iter().any(|case| wanted(case) && !case.steps.is_empty());
        let Some(mut run) = report.runs.into_iter().rfind(playable) else {
            return Err(Problem::new("the report holds no steps to play")
                .help("its cases were skipped, or their cluster never started".to_owned()));
        };

        run.cases.dedup_by(|later, first| later.id == first.id);
        run.cases.retain(wanted);
        let played = run.cases.iter().filter(|case| case.outcome != Outcome::Skipped);
        let info = |name: &str| (name.to_owned(), run.scenarios.get(name).cloned().unwrap_or_default());
        let scenarios = played.map(CaseReport::scenario).unique().map(info).collect();
        Ok(Self::gathered(run.cases.iter().map(|case| (&run, case)).collect(), scenarios))
    }

    /// Cases that may each have run on another version, in this order.
    pub fn gathered(cases: Vec<(&Run, &CaseReport)>, scenarios: IndexMap<String, ScenarioInfo>) -> Self {
        let started = cases.first().and_then(|(run, _)| run.started.clone());
        let (access, planned) = (Access::Saved { started }, cases.len());
        let mut recording = Self { access, planned, scenarios, complete: true, ..Self::default() };
        for (run, case) in cases {
            recording.cluster = run.cluster.clone();
            recording.judged(case.clone(), CaseState::Ended);
        }
        recording
    }

    pub(super) fn highlight(&self, take: &RecordedCase) -> &[String] {
        self.scenarios.get(take.case.scenario()).map_or(&[], |info| &info.highlight)
    }

    /// Those that its cases ran on.
    pub(super) fn clusters(&self) -> String {
        let all = self.takes.iter().map(|take| take.cluster.to_string()).unique().join(" and ");
        if all.is_empty() { self.cluster.to_string() } else { all }
    }

    pub(super) fn apply(&mut self, event: Event) {
        match event {
            Event::RunStarted { run, attempts } => (self.cluster, self.planned) = (run.cluster, attempts),
            Event::Progress(text) => self.progress = text,
            Event::Notice(text) => self.notices.push(text),
            Event::ClusterReady { cluster, kubeconfig, kubectl, .. } => {
                (self.cluster, self.access) = (cluster, Access::Live { kubeconfig, kubectl });
                self.progress.clear();
            }
            Event::CaseStarted(case) => {
                let cluster = self.cluster.clone();
                self.takes.push(RecordedCase { case: *case, state: CaseState::Running, now: 0.0, cluster });
            }
            Event::StepStarted(attempt, step) | Event::StepEnded(attempt, step) => {
                let Some(take) = self.take(&attempt.id) else { return };
                take.now = take.now.max(step.ended.unwrap_or(step.started));
                take.case.steps.pop_if(|last| last.ended.is_none());
                take.case.steps.push(*step);
            }
            Event::Changed(attempt, change) => {
                let Some(take) = self.take(&attempt.id) else { return };
                take.now = take.now.max(change.at);
                take.case.timeline.push(change);
            }
            Event::Saved(attempt, snapshot) => {
                self.take(&attempt.id).into_iter().for_each(|take| take.case.objects.push(*snapshot.clone()))
            }
            Event::CaseHeld(case) => self.judged(*case, CaseState::Held),
            Event::CaseEnded(case) => self.judged(*case, CaseState::Ended),
            Event::RunEnded(run) => {
                self.takes.iter_mut().for_each(|take| take.state = CaseState::Ended);
                (self.error, self.complete) = (run.error, true);
            }
        }
    }

    /// Lets time pass for the case that runs, since a quiet cluster sends no event to say so.
    pub(super) fn tick(&mut self, seconds: f64) {
        if let Some(take) = self.takes.last_mut().filter(|take| take.state == CaseState::Running) {
            take.now += seconds;
        }
    }

    /// How many cases will be played, as far as is known.
    pub(super) fn total(&self) -> usize {
        self.planned.saturating_sub(self.skipped.len()).max(self.takes.len())
    }

    /// What the run is busy with.
    pub(super) fn activity(&self) -> String {
        match self.takes.last().map(|take| (take.state, take.case.steps.last())) {
            _ if self.complete => "the run has ended".to_owned(),
            Some((CaseState::Running, Some(step))) => format!("{} {}", step.verb, step.text),
            Some((CaseState::Running, None)) => "starting the case".to_owned(),
            Some(_) if self.progress.is_empty() => "cleaning up".to_owned(),
            None if self.progress.is_empty() => "starting".to_owned(),
            _ => self.progress.clone(),
        }
    }

    fn take(&mut self, id: &str) -> Option<&mut RecordedCase> {
        self.takes.iter_mut().rfind(|take| take.case.id == id)
    }

    fn judged(&mut self, mut case: CaseReport, state: CaseState) {
        if let Some(take) = self.take(&case.id) {
            // The script points into the steps that it has seen.
            if case.steps.len() < take.case.steps.len() {
                case.steps = std::mem::take(&mut take.case.steps);
            }
            (take.case, take.state) = (case, state);
        } else if case.outcome == Outcome::Skipped {
            self.skipped.push(case);
        } else {
            self.takes.push(RecordedCase { now: case.seconds, case, state, cluster: self.cluster.clone() });
        }
    }
}

impl RecordedCase {
    /// The steps of the story: all but the clean-up.
    pub fn steps(&self) -> &[StepReport] {
        let cleanup = self.case.steps.iter().position(|step| step.phase == Phase::Cleanup);
        &self.case.steps[..cleanup.unwrap_or(self.case.steps.len())]
    }

    /// When a step began. An `always` began with the case, but is told after the step before it.
    pub fn start(&self, step: usize) -> f64 {
        let previous = step.checked_sub(1).and_then(|previous| self.case.steps[previous].ended);
        self.case.steps[step].started.max(previous.unwrap_or(0.0))
    }

    /// When a step ended, unless it still runs.
    pub fn end(&self, step: usize) -> Option<f64> {
        let cut_short = (self.state != CaseState::Running).then_some(self.case.seconds);
        self.case.steps[step].ended.or(cut_short).map(|end| end.max(self.start(step)))
    }
}
