//! What was checked, as far as edits need it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;

use super::outsiders::Outsiders;
use crate::check::environment::{Environment, Past, Position};
use crate::check::input::{Literals, real};
use crate::check::pipeline::Checked;
use crate::check::{Found, Request};
use crate::spec::Rule;

pub struct Scene<'a> {
    /// As they were read.
    pub environments: &'a [Environment],
    pub past: &'a Past,
    pub rules: &'a [Arc<Rule>],
    pub hidden: &'a Literals,
    pub request: &'a Request,
    outsiders: &'a Outsiders,
    /// The real paths that were asked for, unless all was. Who else reads a file outside them is not known.
    paths: Option<Vec<PathBuf>>,
}

impl<'a> Scene<'a> {
    pub fn of(
        Checked { environments, past, rules, hidden, .. }: &'a Checked,
        request: &'a Request,
        outsiders: &'a Outsiders,
    ) -> Self {
        let all_real = |paths: &[PathBuf]| paths.iter().map(|it| real(it)).collect_vec();
        let paths = if request.environments.is_empty() {
            (!request.paths.is_empty()).then(|| all_real(&request.paths))
        } else if request.is_declared() {
            let of = |is_picked: bool| {
                let all = request.project.environments.iter();
                let some = all.filter(|(name, _)| request.environments.contains(name) == is_picked);
                some.flat_map(|(_, it)| all_real(&it.paths)).collect_vec()
            };
            let others = of(false);
            let is_own = |own: &PathBuf| !others.iter().any(|it| it.starts_with(own) || own.starts_with(it));
            Some(of(true).into_iter().filter(is_own).collect())
        } else {
            Some(request.environments.iter().map(|it| real(it.as_ref())).collect())
        };
        Self { environments, past, rules, hidden, request, outsiders, paths }
    }

    /// Whether all that is known to read the file was judged.
    pub fn knows_all_readers(&self, file: &Path) -> bool {
        let file = real(file);
        self.paths.as_ref().is_none_or(|all| all.iter().any(|it| file.starts_with(it)))
            && !self.outsiders.use_file(&file, self.environments, self.request)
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

    /// That of a reported finding in each of its environments.
    pub fn all_of(found: &Found) -> impl Iterator<Item = Self> {
        [&found.position].into_iter().chain(&found.also).map(|&position| Self { position, ..Self::of(found) })
    }
}

/// The findings of a check, to be compared with those of the next.
pub struct Reported(Vec<Vec<Key>>);

impl Reported {
    pub fn of(checked: &Checked) -> Self {
        Self(checked.found.iter().map(|it| Key::all_of(it).collect()).collect())
    }

    /// How many of them are in none of their environments any more.
    pub fn gone_in(&self, later: &Self) -> usize {
        let mut left: HashMap<Key, usize> = later.0.iter().flatten().cloned().counts();
        let is_gone = |keys: &&Vec<Key>| {
            let staying =
                keys.iter().filter_map(|key| left.get_mut(key).filter(|it| **it > 0).map(|it| *it -= 1));
            staying.count() == 0
        };
        self.0.iter().filter(is_gone).count()
    }
}
