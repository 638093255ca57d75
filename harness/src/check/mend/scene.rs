//! What was checked, as far as edits need it.

use std::path::PathBuf;
use std::sync::Arc;

use crate::check::Found;
use crate::check::environment::{Environment, Past, Position};
use crate::check::input::{Manifest, real};
use crate::check::pipeline::{Checked, Request};
use crate::spec::Rule;

pub struct Scene<'a> {
    /// As they were read.
    pub environments: &'a [Environment],
    pub past: &'a Past,
    pub rules: &'a [Arc<Rule>],
    /// The real paths that were named. Who else reads a file outside them is not known.
    pub paths: Vec<PathBuf>,
}

impl<'a> Scene<'a> {
    pub fn of(checked: &'a Checked, request: &Request) -> Self {
        let paths = request.paths.iter().map(|it| real(it)).collect();
        Self { environments: &checked.environments, past: &checked.past, rules: &checked.rules, paths }
    }
}

/// What an edit leaves the same about a finding. Several may have one key.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Key {
    pub position: Position,
    pub rule: String,
    pub container: Option<String>,
}

impl Key {
    pub fn of(found: &Found) -> Self {
        Self { position: found.position, rule: found.rule.id(), container: found.finding.container.clone() }
    }
}

pub fn manifest(environments: &[Environment], at: Position) -> &Manifest {
    &environments[at.environment].manifests[at.manifest]
}

pub fn manifests(environments: &[Environment]) -> impl Iterator<Item = (Position, &Manifest)> {
    environments.iter().enumerate().flat_map(|(environment, it)| {
        it.manifests.iter().enumerate().map(move |(manifest, it)| (Position { environment, manifest }, it))
    })
}
