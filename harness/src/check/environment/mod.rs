//! Objects that are deployed together. An environment alone decides which objects meet.

use super::input::Manifest;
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
}

impl Environment {
    pub fn new(name: &str, manifests: Vec<Manifest>, version: VersionRequest) -> Self {
        Self { name: name.to_owned(), manifests, seen: Vec::new(), version, is_inferred: false }
    }
}

/// One manifest of one environment, by their indexes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position {
    pub environment: usize,
    pub manifest: usize,
}

/// What was there before a change.
#[derive(Clone, Debug, Default)]
pub struct Past {
    pub environments: Vec<Environment>,
    /// For an object of today, which of the earlier ones it was.
    pub of: std::collections::HashMap<Position, Position>,
}

impl Past {
    /// For a single environment, whose objects were those of the same identity.
    pub fn of_one(now: &Environment, before: Vec<Manifest>) -> Self {
        let position = |manifest: usize| Position { environment: 0, manifest };
        let earlier: std::collections::HashMap<_, usize> =
            before.iter().enumerate().map(|(at, it)| (it.identity(), at)).collect();
        let pairs = now.manifests.iter().enumerate();
        let of = pairs.filter_map(|(at, it)| Some((position(at), position(*earlier.get(&it.identity())?))));
        Self { of: of.collect(), environments: vec![Environment::new(&now.name, before, now.version)] }
    }
}
