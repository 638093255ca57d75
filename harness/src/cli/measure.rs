//! `kubelore measure`, behind `ci/measure`: the upkeep of the catalogue in the working folder.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use rustix::process::Signal;
use tokio::process::Command;
use tokio_util::sync::CancellationToken;

use crate::cluster::{DEFAULT_VERSION, packaged};
use crate::host::group::Group;
use crate::host::lock::Unfinished;
use crate::host::{home, output};
use crate::lore::{Measured, NOTICE, Upkeep, pages, version};
use crate::model::{Exit, Outcome, Problem, VersionRequest};
use crate::report::{self, aside, count, fail, refuse};
use crate::spec::{self, Scenario};

/// The variables that say how this machine works, and not what is run.
const MACHINE: [&str; 4] = ["KUBELORE_HOME", "KUBELORE_ENGINE", "KUBELORE_MIRROR", "KUBELORE_JOBS"];

/// Run what is stale or missing in ./scenarios, and rewrite recordings, results and pages
#[derive(clap::Args, Debug)]
pub struct Args {
    /// The scenarios [default: all]
    #[arg(value_name = "NAME")]
    names: Vec<String>,
    /// The versions, joined by commas [default: all that can be built from packages]
    #[arg(long, value_name = "VERSIONS", value_delimiter = ',')]
    k8s: Vec<VersionRequest>,
    /// Also run what has a result
    #[arg(long)]
    again: bool,
    /// Run nothing: say what is due, and rewrite the pages
    #[arg(long)]
    no_run: bool,
}

pub async fn run(args: &Args, cancel: &CancellationToken) -> Exit {
    let _unfinished = Unfinished::default();
    let scenarios = match spec::find_paths(&["scenarios".into()]) {
        Ok(scenarios) => scenarios,
        Err(problems) => return refuse(&problems),
    };
    if let Some(name) = args.names.iter().find(|name| scenarios.iter().all(|it| it.name != **name)) {
        return refuse(&[Problem::new(format!("there is no scenarios/{name}/{}", spec::SCENARIO))]);
    }
    let measured = measure(&scenarios, args, cancel).await;
    write_pages(&scenarios).and(measured).unwrap_or_else(|error| fail(Exit::Environment, &error))
}

async fn measure(scenarios: &[Scenario], args: &Args, cancel: &CancellationToken) -> Result<Exit> {
    let named = scenarios.iter().filter(|it| args.names.is_empty() || args.names.contains(&it.name));
    let mut all: Vec<Upkeep> = named.map(Upkeep::of).try_collect()?;
    let mut minors: Vec<u32> = args.k8s.iter().map(|it| it.minor).collect();
    minors.extend(packaged().map(|it| it.minor).filter(|_| args.k8s.is_empty()));
    // A case is recorded on the first version that it passes on.
    minors.sort_by_key(|minor| (*minor != DEFAULT_VERSION.minor, *minor));
    let mut exit = Exit::Success;
    for minor in minors {
        let targets = all.iter().flat_map(|upkeep| {
            upkeep.due(minor, args.again).map(|case| format!("{}::{}", upkeep.scenario.target, case.name))
        });
        let targets: Vec<String> = targets.collect();
        aside(&format!("{}: {} due", version(minor), count(targets.len(), "case")));
        if targets.is_empty() || args.no_run {
            continue;
        }
        output::written().recv().ok();
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("report.json");
        // Results are those of the plain command, whatever the variables say of gates, kubectl or repeats.
        let mut run = Command::new(std::env::current_exe()?);
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|it| it.starts_with("KUBELORE_") && !MACHINE.contains(&it)) {
                run.env_remove(name);
            }
        }
        run.args(["run", "--images=packages", "--objects", &format!("--k8s=1.{minor}"), "--json"]);
        let group = Group::new()?;
        let mut child = group.add(run.arg(&path).args(targets))?;
        if cancel.run_until_cancelled(child.wait()).await.is_none() {
            group.signal(Signal::INT);
        }
        let status = child.wait().await?;
        ensure!(path.exists(), "the run on {} left no report ({status})", version(minor));
        let mut report = report::load(&path).map_err(|problem| anyhow::anyhow!("{problem}"))?;
        exit = exit.max(if cancel.is_cancelled() { Exit::Interrupted } else { report.exit() });
        // A case that was cut short says nothing, and keeps the result that it had.
        if exit == Exit::Interrupted {
            for run in &mut report.runs {
                run.cases.retain(|it| matches!(it.outcome, Outcome::Passed | Outcome::Failed));
            }
        }
        for (run, index) in report.runs.iter().cartesian_product(0..all.len()) {
            let folder = Path::new("scenarios").join(&all[index].scenario.name);
            all[index]
                .note(minor, run, &folder)
                .with_context(|| format!("cannot write to {}", folder.display()))?;
        }
        if exit == Exit::Interrupted {
            break;
        }
    }
    Ok(exit)
}

fn write_pages(scenarios: &[Scenario]) -> Result<()> {
    let all = pages(scenarios, &Measured::of(scenarios)?);
    for left in home::children(Path::new("docs/scenarios")) {
        let is_generated = fs::read_to_string(&left).is_ok_and(|text| text.starts_with(NOTICE));
        if is_generated && all.iter().all(|(path, _)| left != Path::new(path)) {
            fs::remove_file(&left).with_context(|| format!("cannot remove {}", left.display()))?;
        }
    }
    all.iter()
        .try_for_each(|(path, text)| fs::write(path, text).with_context(|| format!("cannot write {path}")))
}
