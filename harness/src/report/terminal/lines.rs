//! The lines that stay on the screen.

use itertools::Itertools;

use super::summary::summary;
use crate::host::output::Stream;
use crate::model::{CaseReport, ClusterInfo, Doubt, Event, Outcome};
use crate::report::failure::{failure, is_repeat};
use crate::report::paint::Paint;
use crate::report::snippet::warnings;
use crate::report::text::{block, count, crop, line, number, seconds};

#[derive(Default)]
pub(super) struct Lines {
    stdout: Paint,
    stderr: Paint,
    /// No live display shows progress.
    log_progress: bool,
    cluster: ClusterInfo,
    told: Told,
}

/// What has been shown in full in this run.
#[derive(Default)]
pub(super) struct Told {
    failures: Vec<CaseReport>,
    doubts: Vec<Doubt>,
}

impl Lines {
    pub fn new(stdout: Paint, stderr: Paint, log_progress: bool) -> Self {
        Self { stdout, stderr, log_progress, ..Self::default() }
    }

    pub fn describe(&mut self, event: &Event) -> Option<(Stream, String)> {
        match event {
            Event::RunStarted { run, .. } => {
                self.cluster = run.cluster.clone();
                self.told = Told::default();
                None
            }
            Event::Progress(text) if self.log_progress => Some((Stream::Asides, block(text, 0))),
            Event::Notice(text) => {
                Some((Stream::Asides, format!("{}: {}\n", self.stderr.accent("note"), block(text, 6).trim())))
            }
            Event::ClusterReady { cluster, settings, attempts, .. } => {
                self.cluster = cluster.clone();
                let name = self.stderr.bold(line(&cluster.with(settings)));
                Some((Stream::Asides, format!("running {} on {name}\n", count(*attempts, "case"))))
            }
            Event::CaseEnded(case) => {
                Some((Stream::Results, ended(case, &self.cluster, &mut self.told, self.stdout)))
            }
            Event::RunEnded(run) => Some((Stream::Results, format!("\n{}", summary(run, self.stdout)))),
            _ => None,
        }
    }
}

/// A case's outcome, and those of its doubts that are new.
pub(super) fn ended(case: &CaseReport, cluster: &ClusterInfo, told: &mut Told, paint: Paint) -> String {
    let warnings = warnings(case.warning_doubts(), &mut told.doubts, paint.0);
    outcome(case, cluster, &mut told.failures, paint)
        + &warnings.iter().map(|it| format!("{it}\n\n")).collect::<String>()
}

/// A failure in full, unless it repeats one that was `told`. Any other case in one line, and a skip only once.
fn outcome(case: &CaseReport, cluster: &ClusterInfo, told: &mut Vec<CaseReport>, paint: Paint) -> String {
    let reason = case.reason.as_deref().unwrap_or_default();
    let (time, remark) = match case.outcome {
        Outcome::Failed | Outcome::Error if told.iter().any(|earlier| is_repeat(earlier, case)) => {
            (seconds(case.seconds), format!("as above: {}", crop(reason, 100)))
        }
        Outcome::Failed | Outcome::Error => {
            told.push(case.clone());
            return format!("\n{}\n", failure(case, cluster, paint.0));
        }
        Outcome::Skipped if case.attempt > 1 => return String::new(),
        Outcome::Skipped => (String::new(), line(reason)),
        Outcome::Passed => (seconds(case.seconds), values(case)),
    };
    let attempt = if case.attempt > 1 { format!(" #{}", case.attempt) } else { String::new() };
    let remark = if remark.is_empty() { remark } else { format!("  {}", paint.dim(remark)) };
    let about = paint.dim(format!("{time:>6}  {:7}", case.role));
    format!("{} {about}  {}{attempt}{remark}\n", paint.tag(case.outcome), line(&case.id))
}

fn values(case: &CaseReport) -> String {
    let shown = |label: &str, value: String| format!("{}: {value}", line(label));
    let cluster = (!case.cluster.is_empty()).then(|| shown("cluster", crop(&case.cluster.to_string(), 80)));
    let measured =
        case.measured.iter().map(|(label, it)| shown(label, number(*it) + &line(case.unit(label))));
    let recorded = case.recorded.iter().map(|(label, it)| shown(label, crop(&it.to_string(), 40)));
    cluster.into_iter().chain(measured).chain(recorded).join(", ")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Run;

    #[test]
    fn results_go_to_stdout_and_the_rest_to_stderr() {
        let cluster = |version: &str| ClusterInfo { version: version.into(), ..Default::default() };
        let case = CaseReport { id: "a::b".into(), outcome: Outcome::Failed, ..Default::default() };
        let events = [
            Event::RunStarted { run: Run { cluster: cluster("1.34"), ..Default::default() }, attempts: 1 },
            Event::Progress("starting nodes".into()),
            Event::Notice("an image is built".into()),
            Event::ClusterReady {
                cluster: cluster("1.34.3"),
                settings: Box::default(),
                attempts: 1,
                kubeconfig: "config".into(),
                kubectl: "k".into(),
            },
            Event::CaseStarted(Box::new(case.clone())),
            Event::CaseEnded(Box::new(case)),
        ];
        let mut lines = Lines::new(Paint(false), Paint(false), true);
        let (mut stdout, mut stderr) = (String::new(), String::new());
        for line in events.iter().filter_map(|event| lines.describe(event)) {
            match line {
                (Stream::Results, text) => stdout += &text,
                (Stream::Asides, text) => stderr += &text,
            }
        }
        assert_eq!(stderr, "starting nodes\nnote: an image is built\nrunning 1 case on kind 1.34.3\n");
        assert_eq!(stdout.trim(), "FAIL a::b  (kind 1.34.3, 0.0s)");
    }
}
