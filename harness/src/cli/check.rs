//! `kubelore check`: the pitfalls in the user's manifests.

use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use crate::check::input::{Input, Live, Reading, Values};
use crate::check::{self, Found, Groups, Judge, Sieve};
use crate::cluster::{DEFAULT_VERSION, ImageOptions, Options};
use crate::launch::catch_signals;
use crate::model::{
    Event, EventSink, Exit, FINDINGS_FORMAT, Findings, Problem, ProviderName, Severity, VersionRequest,
};
use crate::report::{self, FindingFiles, aside, plain};
use crate::run::{Control, Settings};
use crate::spec::Rule;

/// Find the known pitfalls in your manifests, and prove them on a cluster
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore check k8s/ chart/ --values prod.yaml   files, folders, -, kustomize folders, Helm charts
  kubelore check k8s/ --since origin/main         also what applying this change will do
  kubelore check k8s/ --from 1.29 --k8s 1.34      only what this upgrade changes
  kubelore check --context staging                what is running there
  kubelore check k8s/ --prove                     show each on a throw-away cluster, then its fix

Exit codes: 0 nothing found, 1 a finding, 2 bad input, 3 the environment failed, 130 interrupted.")]
pub struct Args {
    /// Files, folders, kustomize folders and Helm charts; - reads standard input
    #[arg(value_name = "PATH", required_unless_present_any = ["context", "kubeconfig"])]
    paths: Vec<PathBuf>,
    /// What is applied now, so that the change is checked too
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// Likewise, the same paths at this Git commit
    #[arg(long, value_name = "REF", conflicts_with = "against")]
    since: Option<String>,
    #[command(flatten)]
    live: Live,
    /// The namespace of objects that name none; of a cluster, the only one to read
    #[arg(long, short, value_name = "NAME")]
    namespace: Option<String>,
    /// The Kubernetes version [default: the cluster's, else 1.34]
    #[arg(long, value_name = "VERSION")]
    k8s: Option<VersionRequest>,
    /// Report only what an upgrade from this version changes
    #[arg(long, value_name = "VERSION")]
    from: Option<VersionRequest>,
    /// Also show notes: what depends on the program
    #[arg(long)]
    notes: bool,
    /// Exit 1 for a finding of at least this severity
    #[arg(long, value_name = "SEVERITY", default_value = "warning")]
    fail_on: Severity,
    /// Pass over the findings of this earlier --json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    /// Leave out a scenario's rules, or one SCENARIO/RULE
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    skip: Vec<String>,
    /// Add the rules of your own scenario files or folders
    #[arg(long, value_name = "PATH")]
    rules: Vec<PathBuf>,
    #[command(flatten)]
    values: Values,
    #[command(flatten)]
    files: FindingFiles,
    /// Show each finding, and then its fix, on a throw-away or warm cluster
    #[arg(long, help_heading = "Cluster")]
    prove: bool,
    /// Write each proof to this folder, as a scenario
    #[arg(long, value_name = "DIR", requires = "prove", help_heading = "Cluster")]
    save: Option<PathBuf>,
    /// Where the proofs' cluster comes from: kind or k3s [default: kind]
    #[arg(long, requires = "prove", hide_possible_values = true, help_heading = "Cluster")]
    provider: Option<ProviderName>,
    #[command(flatten)]
    images: ImageOptions,
}

pub fn run(args: &Args, runtime: &Runtime, cancel: &CancellationToken) -> Result<Exit, Vec<Problem>> {
    let one = |problem: Problem| vec![problem];
    let files = args.files.prepare(args.baseline.as_deref()).map_err(one)?;
    args.check().map_err(|error| one(Problem::new(format!("{error:#}"))))?;
    let baseline = args.baseline.as_deref().map(check::baseline).transpose().map_err(one)?;
    let (rules, all_rules) = check::rules(&args.rules, &args.skip)?;
    let (mut input, old, version) = runtime.block_on(args.read(&rules));
    input.check_silences(&all_rules);

    let groups = Groups::new(std::mem::take(&mut input.manifests));
    let judge = Judge { rules: &rules, version, old: &old, gathers: args.prove };
    let judged = judge.judge(&groups);
    let sieve = Sieve {
        notes: args.notes || args.fail_on == Severity::Note,
        baseline: baseline.unwrap_or_default(),
        before_upgrade: args
            .from
            .map(|version| Judge { version, gathers: false, ..judge }.judge(&groups).found),
    };
    let mut report = Findings { format: FINDINGS_FORMAT, objects: groups.objects(), ..Findings::default() };
    let mut found = sieve.sift(judged.found, &mut report);
    // Freeing every object would take a tenth of the time.
    std::mem::forget((groups, old));
    if args.prove {
        let proved = catch_signals(runtime, cancel).map_err(anyhow::Error::from);
        let proved = proved.and_then(|()| runtime.block_on(args.prove(&mut found, version, cancel)));
        input.failures.extend(proved.err().map(|error| Problem::new(format!("{error:#}"))));
    }
    report.findings = found.into_iter().map(|it| it.finding).collect();

    let mistakes: Vec<Problem> =
        input.problems.iter().chain(&input.failures).unique_by(|it| &it.message).cloned().collect();
    report.problems = mistakes.iter().map(ToString::to_string).collect();
    report.notices = input.notices.into_iter().chain(judged.unjudged).unique().collect();
    report.notices.iter().for_each(|text| aside(&format!("notice: {}", plain(text))));
    let written = files.finish(&report, args.fail_on);
    if !mistakes.is_empty() {
        report::refuse(&mistakes);
    }
    let exits = [
        (!input.problems.is_empty(), Exit::BadInput),
        (!input.failures.is_empty() || written != Exit::Success, Exit::Environment),
        (report.findings.iter().any(|it| it.severity >= args.fail_on), Exit::Failed),
    ];
    Ok(exits.into_iter().find(|(applies, _)| *applies).map_or(Exit::Success, |(_, exit)| exit))
}

impl Args {
    fn cluster(&self) -> Options {
        Options { provider: self.provider, images: self.images.clone(), ..Options::default() }
    }

    fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.cluster().makes_clusters(), "a proof never runs on a cluster of yours");
        if self.prove {
            self.cluster().check()?;
        }
        if let Some(folder) = &self.save {
            let usable = std::fs::create_dir_all(folder).and_then(|()| tempfile::tempfile_in(folder));
            usable
                .map_err(|error| anyhow::anyhow!("--save: cannot write in {}: {error}", folder.display()))?;
        }
        let to = self.k8s.unwrap_or(DEFAULT_VERSION);
        anyhow::ensure!(
            self.from.is_none_or(|from| from < to),
            "--from must be older than --k8s, which is {to}"
        );
        let pipes = self.paths.iter().chain(&self.against).filter(|path| *path == "-").count();
        anyhow::ensure!(pipes < 2, "standard input can be read only once");
        Ok(())
    }

    /// What is to be checked, what was there before, and the version to check it for.
    async fn read(&self, rules: &[Arc<Rule>]) -> (Input, Groups, VersionRequest) {
        let mut version = self.k8s.unwrap_or(DEFAULT_VERSION);
        let reading = Reading {
            values: self.values.clone(),
            namespace: self.namespace.as_deref().map(Arc::from),
            version,
        };
        let mut input = reading.read(&self.paths).await;
        if self.live.is_named() {
            match self.live.read(&check::read_by(rules), self.namespace.as_deref()).await {
                Ok((read, server)) => {
                    (input, version) =
                        (read, if self.from.is_some() { version } else { self.k8s.unwrap_or(server) })
                }
                Err(error) => input.failures.push(Problem::new(format!("{error:#}"))),
            }
        }
        let is_empty = |input: &Input| {
            input.manifests.is_empty() && input.problems.is_empty() && input.failures.is_empty()
        };
        if is_empty(&input) {
            let help: String =
                "an object has an `apiVersion` and a `kind`, in a .yaml, .yml or .json file".into();
            input.problems.push(Problem::new("no Kubernetes object was found").help(help));
        } else if self.values.are_given() && !input.has_a_chart {
            input.problems.push(Problem::new("--values and --set are for a Helm chart, and none was found"));
        }
        let old = match &self.since {
            Some(commit) => reading.read_at(commit, &self.paths).await,
            None => reading.read(&self.against).await,
        };
        if !self.against.is_empty() && is_empty(&old) {
            input.problems.push(Problem::new("--against: no Kubernetes object was found"));
        }
        input.problems.extend(old.problems);
        input.failures.extend(old.failures);
        input.notices.extend(old.notices);
        (input, Groups::new(old.manifests), version)
    }

    async fn prove(
        &self,
        found: &mut [Found],
        version: VersionRequest,
        cancel: &CancellationToken,
    ) -> anyhow::Result<()> {
        let events = EventSink::new(|event| match event {
            Event::Progress(text) | Event::Notice(text) => aside(&plain(&text)),
            Event::ClusterReady { cluster, attempts, .. } => {
                aside(&format!("proving {} on {cluster}", report::count(attempts.div_ceil(2), "finding")));
            }
            _ => {}
        });
        // A server's own patch release may have no node image.
        let version = self.k8s.unwrap_or(VersionRequest { patch: None, ..version });
        let settings = Settings { version: Some(version), cluster: self.cluster(), ..Settings::default() };
        check::prove(
            found,
            self.save.as_deref(),
            &self.values.given(),
            settings,
            &Control::new(events, cancel),
        )
        .await
    }
}
