//! Shares the objects of all environments out among the cores. An environment has its indexes only while it is judged.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use itertools::Itertools;
use parking_lot::Mutex;

use super::entries::forget_the_unused;
use super::environment::{Environment, Past, Position};
use super::group::Group;
use super::input::Manifest;
use super::judge::{Judge, Judged};
use super::names::Subject;
use crate::host::parallel;
use crate::model::VersionRequest;

/// Neighbours mostly refer to each other, so one thread takes a run of them.
const BATCH: usize = 32;

/// Some objects of one environment.
struct Batch {
    environment: usize,
    manifests: Range<usize>,
    /// The environments of their past.
    earlier: Vec<usize>,
}

/// Makes the group of an environment for the first batch that needs it, and lets go of it with the last.
struct Groups<'a> {
    environments: &'a [Environment],
    kinds: Arc<[String]>,
    /// Each with the number of batches that have yet to take it.
    slots: Vec<Mutex<(usize, Option<Arc<Group>>)>>,
}

impl<'a> Groups<'a> {
    fn new(
        environments: &'a [Environment],
        kinds: &Arc<[String]>,
        uses: impl Iterator<Item = usize>,
    ) -> Self {
        let slots: Vec<Mutex<(usize, _)>> = environments.iter().map(|_| Mutex::default()).collect();
        uses.for_each(|at| slots[at].lock().0 += 1);
        Self { environments, kinds: Arc::clone(kinds), slots }
    }

    fn take(&self, at: usize) -> Arc<Group> {
        let (left, kept) = &mut *self.slots[at].lock();
        let group =
            kept.take().unwrap_or_else(|| Group::new(&self.environments[at], Arc::clone(&self.kinds)).into());
        *left -= 1;
        *kept = (*left > 0).then(|| Arc::clone(&group));
        group
    }

    fn subject<'b>(&'b self, group: &'b Arc<Group>, at: Position) -> Subject<'b> {
        Subject { environment: &self.environments[at.environment], group, at: at.manifest, scope: None }
    }
}

impl Judge<'_> {
    /// The answers are in the order of their objects.
    pub fn judge(&self, environments: &[Environment], past: &Past) -> Judged {
        let kinds: Arc<[String]> = self.rules.iter().flat_map(|it| &it.looks_up).unique().cloned().collect();
        let batches = batches(environments, past);
        let now = Groups::new(environments, &kinds, batches.iter().map(|it| it.environment));
        let before =
            Groups::new(&past.environments, &kinds, batches.iter().flat_map(|it| &it.earlier).copied());
        let each = parallel::map(&batches, |&Batch { environment, ref manifests, ref earlier }| {
            let (group, mut judged) = (now.take(environment), Judged::default());
            let earlier: HashMap<usize, Arc<Group>> =
                earlier.iter().map(|&at| (at, before.take(at))).collect();
            for position in manifests.clone().map(|manifest| Position { environment, manifest }) {
                let old = past.of.get(&position).map(|&it| before.subject(&earlier[&it.environment], it));
                self.object(position, now.subject(&group, position), old, &mut judged);
                forget_the_unused();
            }
            judged.found.shrink_to_fit();
            judged
        });
        let mut all = Judged::default();
        all.found.reserve_exact(each.iter().map(|it| it.found.len()).sum());
        each.into_iter().for_each(|it| all.append(it));
        all
    }

    /// One environment, in which each object was the one of its identity in `before`.
    pub fn one(&self, now: Vec<Manifest>, before: Vec<Manifest>, version: VersionRequest) -> Judged {
        let now = Environment::new("", now, version);
        let past = Past::of_one(&now, before);
        self.judge(&[now], &past)
    }
}

fn batches(environments: &[Environment], past: &Past) -> Vec<Batch> {
    let mut batches: Vec<Batch> = Vec::new();
    for (environment, all) in environments.iter().map(|it| it.manifests.len()).enumerate() {
        for manifests in (0..all).step_by(BATCH).map(|first| first..all.min(first + BATCH)) {
            let earlier =
                manifests.clone().filter_map(|manifest| past.of.get(&Position { environment, manifest }));
            let earlier = earlier.map(|it| it.environment).unique().collect();
            batches.push(Batch { environment, manifests, earlier });
        }
    }
    batches
}
