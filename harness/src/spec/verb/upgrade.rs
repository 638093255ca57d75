//! `upgrade`: the cluster goes on to a later version, in place.

use std::time::Duration;

use super::{Place, Problems, Verb, WrittenStep, written};
use crate::model::{Half, VersionRequest};
use crate::spec::scalars::Goal;

written! {
    /// An upgrade in place, by kubeadm.
    #[schemars(rename = "Upgrade")]
    Written("`upgrade`", requires ["to"]) {
        /// `next`, or a version such as 1.34.
        "to" to: Goal,
        /// Upgrades one half of the cluster, so that skew can be shown.
        "only" only: Half,
    }
}

#[derive(Debug)]
pub struct Upgrade {
    /// Absent for `next`.
    pub to: Option<VersionRequest>,
    pub only: Option<Half>,
}

impl Verb for Upgrade {
    fn read(step: WrittenStep, _: &Place, _: &mut Problems) -> Option<Self> {
        let upgrade = step.upgrade?;
        Some(Self { to: upgrade.to?.0, only: upgrade.only })
    }

    fn fields(&self) -> &'static [&'static str] {
        &["version", "started", "ended"]
    }

    fn patience(&self) -> Duration {
        Duration::from_mins(10)
    }
}
