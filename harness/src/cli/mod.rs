//! The command line.

mod check;
mod cluster;
#[cfg(feature = "demo")]
mod demo;
mod doctor;
mod images;
mod lint;
mod list;
mod measure;
mod mend;
mod new;
mod once;
mod practice;
mod report;
mod run;
mod schema;
mod search;
mod show;
mod site;
mod watch;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use tokio_util::sync::CancellationToken;

use crate::cluster::Unserved;
use crate::host::output;
use crate::launch::{catch_signals, launch, without_empty_variables};
use crate::model::Exit;
use crate::report::{fail, refuse};

/// Kubernetes folklore as executable specs, replayed on real clusters
#[derive(Parser)]
#[command(
    name = "kubelore",
    version,
    after_help = "\
Examples:
  kubelore check k8s/               find the pitfalls in your manifests
  kubelore search pod is Pending    find the pitfall behind a symptom
  kubelore run rollout-status       replay a built-in scenario on a new cluster
  kubelore matrix --k8s 1.30,1.34   see what an upgrade changes
  kubelore demo anti-affinity       teach it
  kubelore practice --random        mend something that is broken
  kubelore new my-app               start a scenario of your own"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Check(Box<check::Args>),
    #[command(flatten)]
    Online(Box<Online>),
    #[command(flatten)]
    Offline(Offline),
    /// Merge and render saved reports
    Report(report::Args),
}

/// The commands that may start something which a signal must not leave behind.
#[derive(Subcommand)]
enum Online {
    /// Run scenarios on a real cluster
    Run(run::RunArgs),
    /// Run scenarios on several Kubernetes versions, and show what differs
    Matrix(run::MatrixArgs),
    /// Tell a scenario step by step, live or from a saved report
    #[cfg(feature = "demo")]
    Demo(demo::Args),
    /// Mend something that is broken, on a real cluster
    Practice(practice::Args),
    /// Keep a warm cluster for later runs
    #[command(subcommand)]
    Cluster(cluster::Command),
    /// Build node images without a registry
    #[command(subcommand)]
    Images(images::Command),
    /// Say what this machine lacks, and how to mend it
    Doctor(crate::cluster::Options),
    #[command(hide = true)]
    Measure(measure::Args),
}

/// Those that need no cluster.
#[derive(Subcommand)]
enum Offline {
    List(list::Args),
    Search(search::Args),
    Show(show::Args),
    Site(site::Args),
    New(new::Args),
    Lint(lint::Args),
    Schema(schema::Args),
    Completions(schema::Completions),
}

/// The `kubelore` program.
pub fn main() -> ExitCode {
    launch(|runtime, cancel| match parse().command {
        Command::Check(args) => {
            check::run(*args, runtime, cancel).unwrap_or_else(|problems| refuse(&problems))
        }
        Command::Offline(command) => offline(&command),
        Command::Report(args) => report::run(args).unwrap_or_else(|problem| refuse(&[problem])),
        Command::Online(command) => {
            let outcome = catch_signals(runtime, cancel).map_err(anyhow::Error::from);
            let outcome = outcome.and_then(|()| runtime.block_on(online(*command, cancel)));
            outcome.unwrap_or_else(|error| match error.downcast_ref() {
                Some(Unserved::Refused(_)) => fail(Exit::BadInput, &error),
                Some(Unserved::Lacking(_)) | None => fail(Exit::Environment, &error),
            })
        }
    })
}

fn parse() -> Cli {
    let matches = without_empty_variables(Cli::command()).get_matches();
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

async fn online(command: Online, cancel: &CancellationToken) -> Result<Exit> {
    let events = output::asides();
    let refused = |problems: Vec<_>| refuse(&problems);
    match command {
        Online::Run(args) => Ok(run::run(args, cancel).await.unwrap_or_else(refused)),
        Online::Matrix(args) => Ok(run::matrix(args, cancel).await.unwrap_or_else(refused)),
        #[cfg(feature = "demo")]
        Online::Demo(args) => demo::run(args, cancel).await,
        Online::Practice(args) => practice::run(args, &events, cancel).await,
        Online::Cluster(args) => cluster::run(args, &events, cancel).await,
        Online::Images(args) => images::run(args, &events, cancel).await,
        Online::Measure(args) => Ok(measure::run(&args, cancel).await),
        Online::Doctor(args) => {
            cancel.run_until_cancelled(doctor::run(args)).await.unwrap_or(Ok(Exit::Interrupted))
        }
    }
}

fn offline(command: &Offline) -> Exit {
    let outcome = match command {
        Offline::List(args) => list::run(args),
        Offline::Search(args) => search::run(args).map_err(Vec::from),
        Offline::Show(args) => show::run(args),
        Offline::Site(args) => site::run(args),
        Offline::New(args) => new::run(args).map_err(Vec::from),
        Offline::Lint(args) => lint::run(args),
        Offline::Schema(_) => Ok(crate::spec::schema()),
        Offline::Completions(args) => Ok(args.script()),
    };
    // Warnings come first.
    output::written().recv().ok();
    match outcome.map(|text| io::stdout().write_all(text.as_bytes())) {
        Ok(Err(error)) if error.kind() != io::ErrorKind::BrokenPipe => {
            fail(Exit::Environment, &anyhow::Error::from(error).context("cannot write the output"))
        }
        Ok(_) => Exit::Success,
        Err(problems) => refuse(&problems),
    }
}
