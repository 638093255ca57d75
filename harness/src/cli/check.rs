//! `kubelore check`: the pitfalls in the user's manifests.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::mend::Mending;
use crate::check::{self, Found, Live, Project, Values};
use crate::cluster::{ImageOptions, Options};
use crate::flags::flags;
use crate::launch::{catch_signals, from_variables};
use crate::model::{Event, EventSink, Exit, Problem, ProviderName, Severity, VersionRequest};
use crate::report::{self, FindingFiles, aside, plain};
use crate::run::{Control, Settings};
use crate::{prove, spec};

/// Find the known pitfalls in your manifests, and prove them on a cluster
#[derive(clap::Args, Debug)]
#[command(after_help = "\
Examples:
  kubelore check                                  the environments of kubelore.toml, or all in this folder
  kubelore check k8s/ chart/ --values prod.yaml   files, folders, -, kustomize folders, Helm charts
  kubelore check k8s/ --since origin/main         also what applying this change will do
  kubelore check k8s/ --from 1.29 --k8s 1.34      only what this upgrade changes
  kubelore check --context staging                what is running there
  kubelore check k8s/ --prove                     show each on a throw-away cluster, then its fix

Exit codes: 0 nothing found, 1 a finding, 2 bad input, 3 the environment failed, 130 interrupted.")]
pub struct Args {
    /// Files, folders, kustomize folders and Helm charts; - reads standard input [default: as kubelore.toml says, else .]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Only this environment, of kubelore.toml or of those that are found
    #[arg(long = "environment", short, value_name = "NAME")]
    environments: Vec<String>,
    /// Leave out the paths that match, as a line of .gitignore would
    #[arg(long, value_name = "PATTERN")]
    exclude: Vec<String>,
    /// Exit 1 if anything is not judged
    #[arg(long)]
    strict: bool,
    /// What is applied now, so that the change is checked too
    #[arg(long, value_name = "PATH")]
    against: Vec<PathBuf>,
    /// Likewise, the same paths where HEAD branched off this Git commit
    #[arg(long, value_name = "REF", conflicts_with = "against")]
    since: Option<String>,
    #[command(flatten)]
    live: Live,
    /// The namespace of objects that name none; of a cluster, the only one to read
    #[arg(long, short, value_name = "NAME")]
    namespace: Option<String>,
    /// The Kubernetes version [default: the cluster's, else 1.34]
    #[arg(long, env = "KUBELORE_K8S", value_name = "VERSION", value_parser = last_version)]
    k8s: Option<VersionRequest>,
    /// Report only what an upgrade from this version changes
    #[arg(long, value_name = "VERSION")]
    from: Option<VersionRequest>,
    /// Also show notes: what depends on the program
    #[arg(long)]
    notes: bool,
    /// Exit 1 for a finding of at least this severity [default: warning]
    #[arg(long, value_name = "SEVERITY")]
    fail_on: Option<Severity>,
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
    /// Download the charts that are not here, and keep them in the cache
    #[arg(long, help_heading = "Helm")]
    fetch: bool,
    #[command(flatten)]
    files: FindingFiles,
    #[command(flatten)]
    mending: Mending,
    /// Show each finding, and then its fix, on a throw-away or warm cluster
    #[arg(long, help_heading = "Cluster")]
    prove: bool,
    /// Write each proof to this folder, as a scenario
    #[arg(long, value_name = "DIR", requires = "prove", help_heading = "Cluster")]
    save: Option<PathBuf>,
    /// Where the proofs' cluster comes from: kind or k3s [default: kind]
    #[arg(long, requires = "prove", hide_possible_values = true, help_heading = "Cluster")]
    provider: Option<ProviderName>,
    /// How many cases of the proofs run side by side [default: four for each core]
    #[arg(long, short, value_name = "N", requires = "prove", help_heading = "Cluster")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    images: ImageOptions,
}

flags!(check::Live {
    /// Check what runs in the cluster of this kubeconfig context. It is only read
    #[arg(long, value_name = "NAME", conflicts_with_all = ["paths", "against", "since"])]
    context: Option<String>,
    /// Likewise, with this kubeconfig
    #[arg(long, value_name = "FILE", conflicts_with_all = ["paths", "against", "since"])]
    kubeconfig: Option<PathBuf>,
});

flags!(check::Values {
    /// A file of values for each chart
    #[arg(long = "values", short = 'f', value_name = "FILE", help_heading = "Helm")]
    files: Vec<PathBuf>,
    /// Set a value, as for helm
    #[arg(long, value_name = "NAME=VALUE", help_heading = "Helm")]
    set: Vec<String>,
    /// The release's name [default: helm's]
    #[arg(long, value_name = "NAME", help_heading = "Helm")]
    release: Option<String>,
    /// An API that the charts are told the cluster has, as for helm
    #[arg(long, value_name = "GROUP/VERSION", help_heading = "Helm")]
    api_versions: Vec<String>,
});

flags!(report::FindingFiles {
    /// Write the findings as JSON, which `--baseline` reads. For each of these, - is standard output
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    json: Option<PathBuf>,
    /// Write SARIF, for code scanning
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    sarif: Option<PathBuf>,
    /// Write JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    junit: Option<PathBuf>,
    /// Write Markdown, fit for a CI job's summary
    #[arg(long, value_name = "FILE", help_heading = "Reports")]
    markdown: Option<PathBuf>,
    /// Also print annotations for a pull request, in GitHub Actions
    #[arg(long, help_heading = "Reports")]
    github: bool,
});

pub fn run(args: Args, runtime: &Runtime, cancel: &CancellationToken) -> Result<Exit, Vec<Problem>> {
    let project = Project::find()?;
    let baseline = args.baseline.or(project.baseline.clone());
    args.mending.allows(&args.files)?;
    let files = args.files.prepare(baseline.as_deref())?.quiet(args.mending.diff);
    let settings = args.prove.then(|| proof_settings(args.provider, args.jobs, args.images)).transpose()?;
    let proofs =
        settings.map(|settings| prove::Request { settings, save: args.save, set: args.values.given() });
    proofs.iter().try_for_each(prove::Request::check).map_err(Problem::of)?;
    let fail_on = args.fail_on.or(project.fail_on).unwrap_or(Severity::Warning);
    let is_strict = args.strict || project.strict;
    let request = check::Request {
        paths: args.paths,
        environments: args.environments,
        exclude: args.exclude,
        fetches: args.fetch,
        against: args.against,
        since: args.since,
        live: args.live,
        values: args.values,
        namespace: args.namespace,
        version: args.k8s,
        from: args.from,
        notes: args.notes || fail_on == Severity::Note,
        baseline,
        skip: args.skip,
        scenarios: spec::find_rules(&[&project.rules[..], &args.rules].concat())?,
        gathers: args.prove,
        project,
    };
    let unprovable: Vec<Problem> = request.scenarios.iter().flat_map(prove::mistakes).collect();
    if !unprovable.is_empty() {
        return Err(unprovable);
    }
    let mut checked = runtime.block_on(args.mending.check(&request))?;
    if let Some(mut proofs) = proofs {
        proofs.set.extend(checked.hidden.clone());
        // A server's own patch release may have no node image.
        let version = |it: &Found| {
            let own = checked.environments[it.position.environment].version;
            if request.live.is_named() {
                args.k8s.unwrap_or(VersionRequest { patch: None, ..own })
            } else {
                own
            }
        };
        let control = Control::new(EventSink::new(tell), cancel);
        let proving = prove::prove(&mut checked.found, &proofs, version, &control);
        let caught = catch_signals(runtime, cancel).map_err(anyhow::Error::from);
        checked.failures.extend(caught.and_then(|()| runtime.block_on(proving)).err().map(Problem::of));
    }

    let (is_bad, has_failed) = (!checked.problems.is_empty(), !checked.failures.is_empty());
    let (mut report, mistakes) = checked.report();
    report.is_strict = is_strict;
    report.notices.iter().for_each(|text| aside(&format!("notice: {}", plain(text))));
    let written = files.finish(&report, fail_on);
    if !mistakes.is_empty() {
        report::refuse(&mistakes);
    }
    let exits = [
        (is_bad, Exit::BadInput),
        (has_failed || written != Exit::Success, Exit::Environment),
        (report.findings.iter().any(|it| it.severity >= fail_on), Exit::Failed),
        (is_strict && !report.not_judged.is_empty(), Exit::Failed),
    ];
    Ok(exits.into_iter().find(|(applies, _)| *applies).map_or(Exit::Success, |(_, exit)| exit))
}

/// `KUBELORE_K8S` may list those of a matrix.
fn last_version(text: &str) -> Result<VersionRequest, String> {
    let is_listed = crate::host::text_variable("KUBELORE_K8S").is_some_and(|it| it == text);
    let last = text.rsplit(',').next().filter(|_| is_listed).unwrap_or(text);
    last.parse().map_err(|error: anyhow::Error| error.to_string())
}

/// Those of a run, from its variables, but for what would change a proof or send it to a cluster of the user's.
fn proof_settings(
    provider: Option<ProviderName>,
    jobs: Option<NonZeroUsize>,
    images: ImageOptions,
) -> Result<Settings, Problem> {
    let own: Settings = from_variables()?;
    let provider = provider.or(own.cluster.provider.filter(|it| *it != ProviderName::Existing));
    let Options { workers, node_image, feature_gates, .. } = own.cluster;
    let cluster = Options { provider, workers, node_image, feature_gates, images, ..Options::default() };
    let Settings { keep, shared, artifacts, kubectl, .. } = own;
    let settings = Settings {
        jobs: jobs.or(own.jobs),
        keep,
        shared,
        artifacts,
        kubectl,
        cluster,
        ..Settings::default()
    };
    Ok(settings)
}

fn tell(event: Event) {
    match event {
        Event::Progress(text) | Event::Notice(text) => aside(&plain(&text)),
        Event::ClusterReady { cluster, attempts, .. } => {
            aside(&format!("proving {} on {cluster}", report::count(attempts.div_ceil(2), "finding")));
        }
        _ => {}
    }
}
