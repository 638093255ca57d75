//! Objects that are deployed together. An environment alone decides which objects meet, and what each was before.

mod declared;
mod past;
mod plain;

use std::sync::Arc;

use itertools::Itertools;

pub use declared::declared;
pub use past::Past;

use super::input::{Home, Input, Manifest, Rendered};
use crate::model::VersionRequest;

#[derive(Clone, Debug)]
pub struct Environment {
    pub name: String,
    pub manifests: Vec<Manifest>,
    /// Objects that rules can look up, and that are not judged here. One of `manifests` wins over its namesake.
    pub seen: Vec<Manifest>,
    pub version: VersionRequest,
    /// It is plain files that were put together because none contradicts another. What one of its files or
    /// folders shows alone must be found in it too. Each manifest's `home` is then its file's absolute path.
    pub is_inferred: bool,
    /// Of plain files, each object has its own.
    pub homes: Vec<Home>,
    /// Flux or Argo CD deploys it.
    pub is_deployed: bool,
}

impl Environment {
    pub fn new(name: &str, manifests: Vec<Manifest>, version: VersionRequest) -> Self {
        let (seen, homes) = Default::default();
        Self {
            name: name.to_owned(),
            manifests,
            seen,
            version,
            is_inferred: false,
            homes,
            is_deployed: false,
        }
    }

    fn of(
        Rendered { name, homes, manifests, seen, is_deployed, .. }: Rendered,
        version: VersionRequest,
    ) -> Self {
        Self { name, manifests, seen, version, is_inferred: false, homes, is_deployed }
    }
}

/// One manifest of one environment, by their indexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub environment: usize,
    pub manifest: usize,
}

impl Position {
    pub fn of(self, all: &[Environment]) -> &Manifest {
        &all[self.environment].manifests[self.manifest]
    }

    pub fn all(all: &[Environment]) -> impl Iterator<Item = Self> {
        let of_one = |(environment, it): (usize, &Environment)| {
            (0..it.manifests.len()).map(move |manifest| Self { environment, manifest })
        };
        all.iter().enumerate().flat_map(of_one)
    }
}

/// Takes the objects out of the input. What is deployed comes first, and bases last.
pub fn found(input: &mut Input, version: VersionRequest) -> Vec<Environment> {
    let mut rendered = std::mem::take(&mut input.rendered);
    rendered.sort_by_key(|it| (!it.is_deployed, it.is_base));
    let deployed = rendered.partition_point(|it| it.is_deployed);
    let released = rendered.iter().flat_map(|own| own.releases.iter().map(move |it| (it, own)));
    // Within a folder's scope, they count as being where their HelmRelease is.
    let released = released.flat_map(|(release, own)| {
        let placed = |it: &Manifest| Manifest { home: Arc::clone(&release.home), ..it.clone() };
        own.manifests.iter().map(move |it| (Arc::as_ptr(&release.json), placed(it)))
    });
    let released = released.into_group_map();
    let mut all: Vec<Environment> = rendered.into_iter().map(|it| Environment::of(it, version)).collect();
    let plain = plain::environments(std::mem::take(&mut input.manifests), version, &mut input.not_judged);
    all.splice(deployed..deployed, plain);
    for Environment { manifests, seen, .. } in all.iter_mut().filter(|_| !released.is_empty()) {
        seen.extend(
            manifests.iter().filter_map(|it| released.get(&Arc::as_ptr(&it.json))).flatten().cloned(),
        );
    }
    all
}
