//! `near-misses`: objects at the edge of a scenario's rules, with what the rules must find in them.

use serde_json::Value as Json;

use super::Located;
use super::data::Raw;
use super::problems::Problems;
use super::read::written;
use crate::model::VersionRequest;

written! {
    /// Objects at the edge of the rules, which `kubelore lint` asks them of.
    #[schemars(rename = "NearMiss")]
    WrittenNearMiss("a near miss", requires ["title", "objects", "finds"]) {
        /// What is special about it.
        "title" title: Located<String>,
        /// Manifests. One may be text, for what a map cannot say, such as a key that is there twice.
        "objects" objects: Vec<Located<Raw>>,
        /// What was there before, as for `--against`.
        "old" old: Vec<Located<Raw>>,
        /// The Kubernetes version, such as "1.29". The default is that of `kubelore check`.
        "k8s" k8s: Located<String>,
        /// Every finding, as `RULE SEVERITY NAME`.
        "finds" finds: Located<Vec<String>>,
    }
}

#[derive(Clone, Debug)]
pub struct NearMiss {
    pub title: Located<String>,
    pub objects: Vec<Located<Json>>,
    pub old: Vec<Located<Json>>,
    pub k8s: Option<VersionRequest>,
    pub finds: Located<Vec<String>>,
}

impl NearMiss {
    pub(super) fn of(written: WrittenNearMiss, problems: &mut Problems) -> Option<Self> {
        let [objects, old] = [written.objects, written.old]
            .map(|all| all.into_iter().flatten().map(|it| it.place.holding(it.value.0)).collect());
        let k8s = written.k8s.and_then(|Located { value, place }| {
            let wrong = |_| problems.add(&place, format!("expected a version such as 1.34, found `{value}`"));
            value.parse::<VersionRequest>().map_err(wrong).ok()
        });
        Some(Self { title: written.title?, objects, old, k8s, finds: written.finds? })
    }
}
