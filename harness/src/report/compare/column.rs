//! The runs of a report, in order and with short names.

use itertools::Itertools;

use crate::model::{ClusterInfo, Report, Run, VersionRequest, gate_list};
use crate::report::text::{crop, line};

pub struct Column<'a> {
    pub run: &'a Run,
    /// `1.34`, or the whole version if the provider has that minor twice.
    pub server: String,
    /// Likewise of its kubectl, if the report has several that were chosen.
    pub kubectl: Option<String>,
    /// `1.34`; or `1.34/1.33` with its kubectl. Its gates follow, if those differ in the report.
    pub label: String,
    /// The label, after the provider if the report has several.
    pub name: String,
}

impl<'a> Column<'a> {
    /// By provider, gates, version, and kubectl.
    pub fn all(report: &'a Report) -> Vec<Self> {
        let order =
            |run: &&'a Run| (run.cluster.provider, &run.cluster.feature_gates, version(run), kubectl(run));
        let runs: Vec<&Run> = report.runs.iter().sorted_by_key(order).collect();
        let all = || runs.iter().map(|run| &run.cluster);
        let column = |&run: &&'a Run| {
            let ClusterInfo { provider, version, feature_gates, .. } = &run.cluster;
            let server =
                short(version, all().filter(|it| it.provider == *provider).map(|it| it.version.as_str()));
            let kubectl =
                run.cluster.chosen_kubectl().filter(|_| !all().map(ClusterInfo::chosen_kubectl).all_equal());
            let kubectl = kubectl.map(|own| short(own, all().filter_map(ClusterInfo::chosen_kubectl)));
            let mut label = [&server].into_iter().chain(&kubectl).join("/");
            if !feature_gates.is_empty() && !all().map(|it| &it.feature_gates).all_equal() {
                label += &format!("+{}", crop(&gate_list(feature_gates), 40));
            }
            let name = if all().map(|it| it.provider).all_equal() {
                label.clone()
            } else {
                format!("{provider} {label}")
            };
            Self { run, server, kubectl, label, name }
        };
        runs.iter().map(column).collect()
    }

    /// Whether only their kubectl sets them apart.
    pub fn has_server_of(&self, other: &Self) -> bool {
        self.has_gates_of(other) && self.server == other.server
    }

    /// Whether only their servers' versions set them apart.
    pub fn has_kubectl_of(&self, other: &Self) -> bool {
        self.has_gates_of(other) && self.kubectl == other.kubectl
    }

    pub fn has_gates_of(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|it| (it.run.cluster.provider, &it.run.cluster.feature_gates));
        own == other
    }
}

/// The minor, unless `all` has another patch of it.
fn short<'a>(version: &str, mut all: impl Iterator<Item = &'a str>) -> String {
    let minor =
        |text: &str| text.parse::<VersionRequest>().ok().map(|it| VersionRequest { patch: None, ..it });
    match minor(version) {
        Some(own) if all.all(|other| other == version || minor(other) != Some(own)) => own.to_string(),
        _ if line(version).is_empty() => "unknown".to_owned(),
        _ => crop(version, 24),
    }
}

fn kubectl(run: &Run) -> Option<VersionRequest> {
    run.cluster.chosen_kubectl()?.parse().ok()
}

fn version(run: &Run) -> Option<VersionRequest> {
    run.cluster.version.parse().ok()
}

/// Orders the candidates that `run` could be compared with; the greatest fits best.
///
/// The same provider comes first, then the same gates, and the same choice of kubectl. Then the same version, the same
/// minor, the newest of the older versions (which an upgrade would start from), and the oldest of the newer ones.
pub fn fit(run: &Run, candidate: &Run) -> impl Ord + use<> {
    let minor = |run| version(run).map(|it| (it.major, it.minor));
    let older = version(candidate) <= version(run);
    (
        candidate.cluster.provider == run.cluster.provider,
        candidate.cluster.feature_gates == run.cluster.feature_gates,
        kubectl(candidate).map(|it| it.minor) == kubectl(run).map(|it| it.minor),
        minor(candidate) == minor(run),
        older.then(|| version(candidate)),
        std::cmp::Reverse(version(candidate)),
        kubectl(candidate) == kubectl(run),
    )
}
