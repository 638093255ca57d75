//! The objects that have Flux or Argo CD deploy others.

use super::job::{Asking, Job};
use super::{application, release, sync};
use crate::check::input::Manifest;
use crate::model::Gap;
use crate::object::kinds;

pub const SYNC: &str = "Kustomization.kustomize.toolkit.fluxcd.io";
pub const RELEASE: &str = "HelmRelease.helm.toolkit.fluxcd.io";
pub const APPLICATION: &str = "Application.argoproj.io";
pub const KINDS: [&str; 4] = [SYNC, RELEASE, APPLICATION, "ApplicationSet.argoproj.io"];

pub fn asks(manifest: &Manifest) -> bool {
    let json = &manifest.json;
    // A patch of one names no source.
    let has_source = ["sourceRef", "chart", "chartRef", "source", "sources", "template"]
        .iter()
        .any(|it| json["spec"].get(it).is_some());
    has_source && KINDS.contains(&kinds::of(json).as_str())
}

pub fn job(asking: Asking) -> Job {
    let mut job = Job::default();
    let (gap, planned) = match kinds::of(&asking.holder.manifest.json).as_str() {
        SYNC => (Gap::Sync, sync::plan(asking, &mut job)),
        RELEASE => (Gap::Release, release::plan(asking, &mut job)),
        APPLICATION => (Gap::Application, application::plan(asking, &mut job)),
        _ => (Gap::Template, Err("Argo CD makes its Applications from generators".into())),
    };
    job.not_judged.extend(planned.err().map(|why| asking.passed_over(gap, why)));
    job
}
