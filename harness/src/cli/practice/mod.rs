//! `kubelore practice`: something broken, for a student to mend.

mod words;

use anyhow::Result;
use tokio_util::sync::CancellationToken;

use crate::cluster::Options;
use crate::model::{Event, EventSink, Exit, Level, Outcome, Problem, VersionRequest};
use crate::report::{self, aside, fail, print, refuse};
use crate::run::practice::{self, Note, Parts, Practice, Tried, Verdict};
use crate::run::{Control, Settings};
use crate::spec::{self, Scenario};

#[derive(clap::Args, Debug)]
#[command(after_help = "\
Without a name, --check, --hint, --solve and --end are for the exercise of $KUBECONFIG, or else the latest.

Examples:
  kubelore practice                      list the exercises, and which are done
  kubelore practice rwo-rolling-update   start one
  kubelore practice --random             start one without learning its name
  kubelore practice --check
  kubelore practice ./mine.yaml --test   try out an exercise of your own

Exit codes: 0 solved, 1 not yet, 2 bad input, 3 the environment failed, 130 interrupted.")]
#[command(group = clap::ArgGroup::new("action").args(["check", "hint", "solve", "end", "test", "random"]))]
pub struct Args {
    /// A built-in scenario or a file. A folder, or several, are listed
    #[arg(value_name = "NAME|PATH")]
    targets: Vec<String>,
    /// Judge whether it is mended, and say what is still wrong
    #[arg(long)]
    check: bool,
    /// Show the next hint
    #[arg(long)]
    hint: bool,
    /// Apply one remedy, and show its commands
    #[arg(long)]
    solve: bool,
    /// Delete its namespace
    #[arg(long)]
    end: bool,
    /// Start one that is not done yet, and hide its name
    #[arg(long)]
    random: bool,
    /// For authors: show that each fails at first, passes after its solution, and fails after a cheat
    #[arg(long)]
    test: bool,
    /// List, pick or test only those of this level
    #[arg(long)]
    level: Option<Level>,
    /// The Kubernetes version for a new exercise [default: that of a warm cluster, else 1.34]
    #[arg(long, env = "KUBELORE_K8S", value_name = "VERSION")]
    k8s: Option<VersionRequest>,
    #[command(flatten)]
    options: Options,
}

const LISTS: &str = "`kubelore practice` lists them";

/// Why a command stops early.
enum Stop {
    Refused(Vec<Problem>),
    Failed(anyhow::Error),
}

impl From<Vec<Problem>> for Stop {
    fn from(problems: Vec<Problem>) -> Self {
        Self::Refused(problems)
    }
}

impl From<anyhow::Error> for Stop {
    fn from(error: anyhow::Error) -> Self {
        Self::Failed(error)
    }
}

fn refusal(message: impl Into<String>, help: &str) -> Stop {
    Stop::Refused(vec![Problem::new(message.into()).help(help.to_owned())])
}

pub async fn run(args: Args, events: &EventSink, cancel: &CancellationToken) -> Result<Exit> {
    if let Err(error) = args.options.check() {
        return Ok(fail(Exit::BadInput, &error));
    }
    match dispatch(&args, Control::new(events.clone(), cancel)).await {
        _ if cancel.is_cancelled() => Ok(Exit::Interrupted),
        Ok(exit) => Ok(exit),
        Err(Stop::Refused(problems)) => Ok(refuse(&problems)),
        Err(Stop::Failed(error)) => Err(error),
    }
}

async fn dispatch(args: &Args, control: Control) -> Result<Exit, Stop> {
    if args.check || args.hint || args.solve || args.end {
        return go_on(args, control).await;
    }
    let mut scenarios = spec::find(&args.targets)?;
    let is_named = matches!(&args.targets[..], [only] if !std::path::Path::new(only).is_dir());
    if !is_named {
        scenarios
            .retain(|it| it.exercise.is_some() && args.level.is_none_or(|own| it.info.level == Some(own)));
        scenarios.sort_by_key(|it| it.info.level);
    }
    if scenarios.is_empty() {
        return Err(refusal("none of these scenarios has such an exercise", LISTS));
    }
    let (notes, done) = (practice::under_way().await?, practice::done()?);
    if args.test {
        test(&scenarios.iter().map(Parts::of).collect::<Result<Vec<Parts>, _>>()?, args, &control).await
    } else if args.random {
        let is_under_way = |it: &Scenario| notes.iter().any(|note| note.target == key(&it.target));
        let rank = |it: &&Scenario| (is_under_way(it), done.contains(&key(&it.target)), fastrand::u64(..));
        start(&Parts::of(scenarios.iter().min_by_key(rank).unwrap_or(&scenarios[0]))?, args, control).await
    } else if is_named {
        start(&Parts::of(&scenarios[0])?, args, control).await
    } else {
        print(&words::list(&scenarios, &notes, &done));
        Ok(Exit::Success)
    }
}

/// What an exercise is known by, from any folder.
fn key(target: &str) -> String {
    let is_built_in = spec::built_ins().any(|name| name == target);
    let path =
        std::fs::canonicalize(target).or_else(|_| std::path::absolute(target)).ok().filter(|_| !is_built_in);
    path.map_or_else(|| target.to_owned(), |path| path.to_string_lossy().into_owned())
}

async fn find(target: &str) -> Result<Option<Note>> {
    Ok(practice::under_way().await?.into_iter().rfind(|note| note.target == target))
}

async fn start(parts: &Parts, args: &Args, control: Control) -> Result<Exit, Stop> {
    if !args.options.makes_clusters() {
        let help = "leave out --context and --kubeconfig";
        return Err(refusal("an exercise runs on a warm cluster of kubelore's", help));
    }
    let target = key(&parts.target);
    let _lock = Practice::lock(&target, &control).await?;
    match find(&target).await? {
        Some(note) if note.is_built => {
            if let Some(practice) = join(&note, control.clone()).await? {
                practice.leave().await?;
                aside("this exercise is under way; --end lets you start it afresh");
                print(&words::task(parts, &note));
                return Ok(Exit::Success);
            }
        }
        Some(half_built) => end(&half_built, control.clone()).await?,
        None => {}
    }
    let (events, cancel) = (control.events.clone(), control.cancel.clone());
    let practice = Practice::for_new(parts, args.options.clone(), args.k8s, control).await?;
    events.progress("building the exercise");
    let note = Note::new(&parts.name, target, args.random);
    let (started, cluster) = (practice.start(parts, note).await, practice.cluster().clone());
    practice.leave().await?;
    match started? {
        Ok(note) => print(&words::task(parts, &note)),
        Err(report) => {
            if !args.random && !cancel.is_cancelled() {
                aside(&report::failure(&report, &cluster, false));
            }
            return Err(anyhow::anyhow!("the exercise could not be built").into());
        }
    }
    Ok(Exit::Success)
}

/// None if its cluster turns out to have stopped, as after a reboot, and has taken the exercise with it.
async fn join(note: &Note, control: Control) -> Result<Option<Practice>> {
    match Practice::of(note, control).await {
        Err(_) if find(&note.target).await?.is_none() => Ok(None),
        joined => joined.map(Some),
    }
}

async fn end(note: &Note, control: Control) -> Result<()> {
    let Some(practice) = join(note, control).await? else { return Ok(()) };
    let ended = practice.end(note).await;
    practice.leave().await.and(ended)
}

async fn go_on(args: &Args, control: Control) -> Result<Exit, Stop> {
    let target = match &args.targets[..] {
        [] => {
            let own = crate::host::variable("KUBECONFIG");
            let is_own = |note: &Note| own.as_ref().is_some_and(|path| note.kubeconfig() == *path);
            let latest = practice::under_way().await?.into_iter().max_by_key(is_own);
            latest.map(|note| note.target).unwrap_or_default()
        }
        [only] => key(only),
        _ => return Err(refusal("that is for one exercise at a time", "name one, or none for the latest")),
    };
    let _lock = Practice::lock(&target, &control).await?;
    let Some(mut note) = find(&target).await?.filter(|note| note.is_built || args.end) else {
        let Some(named) = args.targets.first() else {
            return Err(refusal("no exercise is under way", LISTS));
        };
        Parts::of(&spec::find(&args.targets)?[0])?;
        let help = format!("`kubelore practice {named}` starts it");
        return Err(refusal(format!("{named} is not under way"), &help));
    };
    if args.end {
        end(&note, control).await?;
        aside("the exercise has ended; its cluster stays until `kubelore cluster down`");
        return Ok(Exit::Success);
    }
    let parts = Parts::of(&spec::find(&[target])?[0])?;
    if args.hint {
        note.hints += 1;
        print(&words::hints(&parts.exercise.hints, note.hints));
        return Ok(note.save().map(|()| Exit::Success)?);
    }
    let (asides, is_check) = (control.events.clone(), args.check);
    let events = EventSink::new(move |event| match event {
        Event::StepEnded(_, step) if is_check => print(&words::held(&step)),
        Event::StepEnded(_, step) => print(&words::done(&step)),
        other => asides.send(other),
    });
    let practice = Practice::of(&note, Control::new(events, &control.cancel)).await?;
    let played = practice.go_on(&parts, &mut note, is_check).await;
    let cluster = practice.cluster().clone();
    practice.leave().await?;
    let Some(report) = played? else {
        print("Not yet: its namespace was deleted. Give --end, and start it again.\n");
        return Ok(Exit::Failed);
    };
    match Verdict::of(&report) {
        Verdict::Solved if is_check => note.mark_done()?,
        Verdict::NotYet if is_check => {
            print(&words::not_yet(&report));
            return Ok(Exit::Failed);
        }
        _ if is_check => {
            return Err(anyhow::anyhow!("it cannot be judged: {}", report.reason.unwrap_or_default()).into());
        }
        _ if report.outcome != Outcome::Passed => {
            aside(&report::failure(&report, &cluster, false));
            aside("the solution starts from the broken state; give --end, and start the exercise again");
            return Ok(Exit::Failed);
        }
        _ => {}
    }
    note.is_hidden = false;
    print(&words::afterwards(&parts, is_check));
    Ok(note.save().map(|()| Exit::Success)?)
}

async fn test(all: &[Parts], args: &Args, control: &Control) -> Result<Exit, Stop> {
    let settings = Settings { cluster: args.options.clone(), version: args.k8s, ..Settings::default() };
    let (mut passed, mut failed): (usize, usize) = (0, 0);
    let tried = practice::try_out(all, &settings, control, |parts, cluster, tried| {
        passed += usize::from(matches!(tried, Tried::Passed(_)));
        failed += usize::from(matches!(tried, Tried::Failed(..)));
        print(&words::tried(parts, cluster, &tried));
    });
    tried.await?;
    print(&format!("{passed} passed, {failed} failed, {} skipped\n", all.len() - passed - failed));
    Ok(match (passed, failed) {
        (0, 0) => Exit::BadInput,
        (_, 0) => Exit::Success,
        _ => Exit::Failed,
    })
}
