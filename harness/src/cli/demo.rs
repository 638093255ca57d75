//! `kubelore demo`: a scenario, narrated step by step.

use std::io::{self, IsTerminal};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};

use anyhow::{Context, Result};
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use super::once::prepare;
use crate::demo::{self, Ending, LiveRun, Pace, Playback, Recording};
use crate::lore::Recorded;
use crate::model::{Event, EventSink, Exit, INTERRUPTED, Outcome, Problem, Report, VersionRequest};
use crate::plan::{Filter, Selection};
use crate::report::{self, Outputs, Prepared, aside, refuse};
use crate::run::{self, Control, Settings};
use crate::spec::{self, Scenario};

#[derive(clap::Args, Debug)]
#[command(after_help = "\
Press ? in the demo for its keys. In a pipe it is plain text.

Examples:
  kubelore demo rwo-rolling-update
  kubelore demo rwo-rolling-update --recorded
  kubelore demo rollout-status::returns-early --auto
  kubelore run anti-affinity --json class.json; kubelore demo --replay class.json")]
// A demo tells each case once, in order.
#[command(mut_arg("jobs", |arg| arg.hide(true)), mut_arg("repeat", |arg| arg.hide(true)))]
pub struct Args {
    /// Scenarios or cases to show; with --replay, all of the report's by default
    #[arg(value_name = "NAME|ID|PATH", required_unless_present = "replay")]
    names: Vec<String>,
    /// Play a report written by --json, with no cluster
    #[arg(long, value_name = "REPORT.json", conflicts_with = "Outputs")]
    replay: Option<PathBuf>,
    /// Play real runs of built-in scenarios that come with kubelore, with no cluster
    #[arg(long, conflicts_with_all = ["Outputs", "replay"], requires = "names")]
    recorded: bool,
    /// Play without waiting for keys, and end when the story does
    #[arg(long)]
    auto: bool,
    /// Play waits, and the pauses of --auto, this many times as fast
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0, value_parser = speed)]
    speed: f64,
    /// The Kubernetes version; with --replay, which run of a matrix to play [default: as for `run`; the last]
    #[arg(long, env = "KUBELORE_K8S", value_name = "VERSION")]
    k8s: Option<VersionRequest>,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    outputs: Outputs,
}

fn speed(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|speed| (0.1..=1000.0).contains(speed)).ok_or("give a number from 0.1 to 1000")
}

pub async fn run(args: Args, cancel: &CancellationToken) -> Result<Exit> {
    let pace = Pace { auto: args.auto, speed: args.speed };
    let recording = args.replay.as_ref().map(|path| Ok(saved(path, &args)?));
    if let Some(recording) = recording.or_else(|| args.recorded.then(|| recorded(&args.names))) {
        return match recording {
            Ok(recording) => {
                show(Playback::new(recording, None, pace), cancel, cancel).await.map(|()| Exit::Success)
            }
            Err(problems) => Ok(refuse(&problems)),
        };
    }
    let jobs = Some(NonZeroUsize::MIN);
    let settings = Settings { jobs, repeat: None, objects: true, version: args.k8s, ..args.settings };
    match prepare(&args.names, &Filter::default(), &settings, &args.outputs).await {
        Ok((selection, outputs)) => live(&selection, &settings, &outputs, pace, cancel).await,
        Err(problems) => Ok(refuse(&problems)),
    }
}

/// With today's titles and articles.
fn recorded(names: &[String]) -> Result<Recording, Vec<Problem>> {
    let scenarios = spec::find(names)?;
    let of = |scenario: &Scenario| {
        let target = &scenario.target;
        if !scenario.folder().is_built_in() {
            let lack = Problem::new(format!("{target} is not built in, so it has no recording"));
            return Err(lack.help(format!("`kubelore run {target} --json FILE` makes one for --replay")));
        }
        Recorded::of(scenario).map_err(Problem::of)
    };
    let all: Vec<Recorded> = scenarios.iter().map(of).collect::<Result<_, Problem>>()?;
    let mut cases = Vec::new();
    for (scenario, recorded) in scenarios.iter().zip(&all) {
        cases.extend(scenario.cases.iter().filter_map(|case| recorded.case(&case.name)));
    }
    if cases.is_empty() {
        let help = "it needs a cluster that has not run; the scenario's other cases are recorded".to_owned();
        return Err(vec![Problem::new("this case has no recording").help(help)]);
    }
    Ok(Recording::gathered(cases, scenarios.iter().map(|it| (it.name.clone(), it.info.clone())).collect()))
}

fn saved(path: &Path, args: &Args) -> Result<Recording, Problem> {
    let mut report = report::load(path)?;
    if let Some(wanted) = args.k8s {
        let held: Vec<String> = report.runs.iter().map(|run| run.cluster.to_string()).collect();
        report.runs.retain(|run| run.cluster.version.parse().is_ok_and(|version| wanted.accepts(version)));
        if report.runs.is_empty() {
            let problem = Problem::new(format!("{} has no run on {wanted}", path.display()));
            return Err(problem.help(format!("it has {}", held.join(", "))));
        }
    }
    Recording::saved(report, &args.names)
}

/// However the show ends, the run is stopped and waited for, so that it cleans up.
async fn live(
    selection: &Selection,
    settings: &Settings,
    outputs: &Prepared,
    pace: Pace,
    cancel: &CancellationToken,
) -> Result<Exit> {
    let ((news, events), (notes, kept_notes)) = (mpsc::channel(), mpsc::channel());
    let (hold, stop, on_screen) = (Arc::new(Semaphore::new(0)), cancel.child_token(), has_screen());
    let sink = EventSink::new(move |event| {
        match &event {
            Event::Progress(text) | Event::Notice(text) if !on_screen => aside(&report::plain(text)),
            Event::Notice(text) => drop(notes.send(format!("note: {}", report::plain(text)))),
            _ => {}
        }
        news.send(event).ok();
    });
    let playback =
        Playback::new(Recording::live(selection.infos()), Some(LiveRun { events, hold: hold.clone() }), pace);
    let control = Control { hold: Some(hold), ..Control::new(sink, &stop) };

    let running = async {
        let run = run::once(selection, settings, &control).await;
        if on_screen && run.cases.iter().all(|case| case.outcome == Outcome::Skipped) {
            stop.cancel();
        }
        run
    };
    let showing = async {
        let shown = show(playback, &stop, cancel).await;
        if on_screen && !stop.is_cancelled() {
            aside("cleaning up");
        }
        stop.cancel();
        shown
    };
    let (mut run, shown) = tokio::join!(running, showing);

    if run.interrupted && !cancel.is_cancelled() {
        // Leaving early is no fault, and the case that it cut short has no outcome.
        run.interrupted = false;
        run.cases.retain(|case| case.reason.as_deref() != Some(INTERRUPTED));
    }
    if on_screen {
        kept_notes.try_iter().for_each(|note| aside(&note));
        report::print(&report::transcript(&run, console::colors_enabled()));
    }
    let exit = outputs.finish(&Report::new(vec![run]));
    shown.map(|()| exit)
}

fn has_screen() -> bool {
    io::stdout().is_terminal() && std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// Ends when the audience leaves, or at `stop`. On a screen Ctrl-C is a key, and is passed on to `interrupt`.
async fn show(playback: Playback, stop: &CancellationToken, interrupt: &CancellationToken) -> Result<()> {
    let shown = if has_screen() {
        let (stop, interrupt) = (stop.clone(), interrupt.clone());
        let present = move || {
            if demo::present(playback, &stop)? == Ending::Interrupted {
                interrupt.cancel();
            }
            Ok(())
        };
        tokio::task::spawn_blocking(present).await
    } else {
        // A reader that has stopped reading must not hold up the end.
        let narrating = tokio::task::spawn_blocking(|| demo::narrate(playback, &mut io::stdout()));
        stop.run_until_cancelled(narrating).await.unwrap_or(Ok(Ok(())))
    };
    match shown.context("the demo broke down")? {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        shown => shown.context("cannot show the demo"),
    }
}
