//! `kubelore run` and `kubelore matrix`.

use tokio_util::sync::CancellationToken;

use super::once::{play, prepare};
use crate::model::{Exit, Problem, Report, VersionRequest};
use crate::plan::{self, Filter, Sharding};
use crate::report::{self, Outputs, Terminal};
use crate::run::{self, Control, Settings};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kubelore run                                 every built-in scenario
  kubelore run rollout-status::returns-early   one case
  kubelore run --tag storage --role pitfall    what goes wrong in one area
  kubelore run ./scenarios --k8s 1.30 --junit junit.xml
  kubelore run ./scenarios --watch             again whenever a file is saved
  kubelore run --shard 1/4 --json 1.json       a quarter, on one of four machines
  kubelore run ./scenarios --context staging   on a cluster of yours

Exit codes: 0 passed, 1 a case failed, 2 bad input, 3 the environment failed, 130 interrupted.")]
pub struct RunArgs {
    /// The Kubernetes version [default: that of a warm cluster, else 1.34]
    #[arg(long, env = "KUBELORE_K8S", value_name = "VERSION")]
    k8s: Option<VersionRequest>,
    /// Keep the cluster, and run cases again when their files change
    #[arg(long, conflicts_with = "shard")]
    watch: bool,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kubelore matrix --k8s 1.30,1.34
  kubelore matrix --k8s 1.30,1.34 ./scenarios --html matrix.html
  kubelore matrix --k8s 1.31,1.34 --kubectl 1.32 --feature-gates InPlacePodVerticalScaling=true
  kubelore matrix --k8s 1.21,1.22 --kubectl 1.21,1.22 rollout-status
  kubelore matrix --k8s 1.25,1.34 job-sidecar --ignore-versions")]
pub struct MatrixArgs {
    /// The Kubernetes versions, joined by commas
    #[arg(long, env = "KUBELORE_K8S", value_name = "VERSIONS", value_delimiter = ',', required = true)]
    k8s: Vec<VersionRequest>,
    /// Start the next version's cluster while the current one runs [default: with four cores or more]
    #[arg(long, env = "KUBELORE_OVERLAP", value_name = "BOOL", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "true", value_parser = clap::builder::BoolishValueParser::new())]
    overlap: Option<bool>,
    #[command(flatten)]
    common: Common,
}

#[derive(clap::Args)]
struct Common {
    /// Built-in scenarios, cases (SCENARIO::CASE), or files and folders of your own [default: every built-in one]
    #[arg(value_name = "NAME|ID|PATH")]
    targets: Vec<String>,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    sharding: Sharding,
    #[command(flatten)]
    outputs: Outputs,
}

pub async fn run(
    RunArgs { k8s, watch, common }: RunArgs,
    cancel: &CancellationToken,
) -> Result<Exit, Vec<Problem>> {
    let settings = Settings { version: k8s, ..common.settings };
    if watch {
        return super::watch::run(&common.targets, &common.filter, settings, &common.outputs, cancel).await;
    }
    let (mut selection, outputs) =
        prepare(&common.targets, &common.filter, &settings, &common.outputs).await?;
    common.sharding.narrow(&mut selection, report::durations)?;
    Ok(play(&selection, &settings, outputs, cancel).await)
}

pub async fn matrix(args: MatrixArgs, cancel: &CancellationToken) -> Result<Exit, Vec<Problem>> {
    let MatrixArgs { k8s: mut versions, overlap, common } = args;
    versions.sort();
    versions.dedup();
    // `1.34` means any patch, so `1.34.3` answers for it.
    let exact: Vec<(u32, u32)> =
        versions.iter().filter(|it| it.patch.is_some()).map(|it| (it.major, it.minor)).collect();
    versions.retain(|it| it.patch.is_some() || !exact.contains(&(it.major, it.minor)));
    let versions: Vec<Option<VersionRequest>> = versions.into_iter().map(Some).collect();
    let mut selection = plan::select(&common.targets, &common.filter, &common.settings.vars)?;
    common.sharding.narrow(&mut selection, report::durations)?;
    common.settings.check().map_err(Problem::of)?;
    for &version in &versions {
        Settings { version, ..common.settings.clone() }.check_hops(&selection).await?;
    }
    let outputs = common.outputs.prepare()?;
    let options = &common.settings.cluster;
    if versions.len() > 1 && (options.node_image.is_some() || !options.makes_clusters()) {
        let help = "run each with --json, and compare them with `kubelore report`".to_owned();
        let problem = Problem::new("an existing cluster or a --node-image has only one version");
        return Err(problem.help(help).into());
    }
    let terminal = Terminal::new();
    let runs =
        run::each(&selection, &versions, overlap, &common.settings, &Control::new(terminal.sink(), cancel))
            .await;
    drop(terminal);
    let report = Report::new(runs);
    report::print(&format!("\n{}", report::matrix(&report, console::colors_enabled())));
    Ok(outputs.finish(&report))
}
