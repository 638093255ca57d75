//! `--shard`: a selection's cases, divided among machines.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use indexmap::IndexMap;
use itertools::Itertools;

use super::queue::guess;
use super::{Planned, Selection};
use crate::model::{Problem, Shard};

// What follows only weighs cases against each other. None may depend on the machine, or its split would.
/// How many cases share a cluster's time.
const SIDE_BY_SIDE: u32 = 8;
/// For a step whose time is not known.
const STEP: Duration = Duration::from_secs(2);
/// For a further cluster or a `before-all`, once in each shard that needs it.
const START: Duration = Duration::from_secs(20);

/// How long each case has taken, by its id.
pub type Durations = HashMap<String, Duration>;

#[derive(Clone, Debug, Default)]
pub struct Sharding {
    /// Its number, from 1, and how many there are.
    pub shard: Option<(usize, usize)>,
    pub durations: Option<PathBuf>,
}

impl Sharding {
    /// Leaves this shard's cases in the selection.
    pub fn narrow(
        &self,
        selection: &mut Selection,
        read: fn(&Path) -> Result<Durations, Problem>,
    ) -> Result<(), Vec<Problem>> {
        let Some((number, count)) = self.shard else { return Ok(()) };
        let known = self.durations.as_deref().map(read).transpose().map_err(|it| vec![it])?;
        let shard = Shard { number, count, split: split(selection, count, &known.unwrap_or_default()) };
        selection.cases.retain(|planned| !shard.is_others(&planned.id));
        selection.shard = Some(shard);
        Ok(())
    }
}

/// What a shard has been given so far.
#[derive(Clone, Default)]
struct Load {
    time: Duration,
    started: Vec<String>,
}

impl Load {
    fn with(&self, time: Duration, starts: &[String]) -> Duration {
        let new = starts.iter().filter(|start| !self.started.contains(start));
        new.fold(self.time.saturating_add(time), |time, _| time.saturating_add(START))
    }
}

/// The longest case first, each to the shard that would then end soonest.
fn split(selection: &Selection, count: usize, known: &Durations) -> IndexMap<String, usize> {
    let mut split: IndexMap<String, usize> = selection.cases.iter().map(|it| (it.id.clone(), 0)).collect();
    let mut loads = vec![Load::default(); count];
    let weighed = selection.cases.iter().map(|planned| (time(planned, known), planned));
    for (time, planned) in weighed.sorted_by_key(|&(time, planned)| (Reverse(time), &planned.id)) {
        let starts = starts(planned);
        let index = loads.iter().position_min_by_key(|load| load.with(time, &starts)).unwrap_or(0);
        loads[index].time = loads[index].with(time, &starts);
        loads[index].started.extend(starts);
        split[&planned.id] = index + 1;
    }
    split
}

/// How much longer a case makes its shard.
fn time(Planned { id, case, .. }: &Planned, known: &Durations) -> Duration {
    let guessed = || case.all_steps().iter().fold(guess(case), |time, _| time.saturating_add(STEP));
    let own = known.get(id).copied().unwrap_or_else(guessed);
    if case.needs.alone || case.upgrades() { own } else { own / SIDE_BY_SIDE }
}

/// A name for each thing that must be started for a case. Paths differ between machines, and are only compared.
fn starts(Planned { id, case, preparations, .. }: &Planned) -> Vec<String> {
    let cluster = match case.upgrades() {
        true => Some(id.clone()),
        false => (!case.cluster.is_empty()).then(|| case.cluster.to_string()),
    };
    cluster.into_iter().chain(preparations.iter().map(|it| it.id.clone())).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::plan::selection::tests::selection;

    /// Each case has these further keys, and has taken these seconds.
    fn numbers(cases: &[(&str, u64)], count: usize) -> Vec<usize> {
        let mut selection = selection(cases.iter().map(|it| it.0));
        let ids = selection.cases.iter().map(|it| it.id.clone());
        let known = ids.zip(cases.iter().map(|it| Duration::from_secs(it.1))).collect();
        let forwards = split(&selection, count, &known);
        selection.cases.reverse();
        assert_eq!(split(&selection, count, &known), forwards, "the order of the files matters");
        forwards.into_values().collect()
    }

    #[test]
    fn a_case_that_runs_alone_weighs_as_much_as_several_that_do_not() {
        assert_eq!(numbers(&[("", 10), ("", 10), ("", 10), ("", 10)], 2), [1, 2, 1, 2]);
        assert_eq!(numbers(&[("", 10), ("needs: {alone: true}", 10), ("", 10), ("", 10)], 2), [2, 1, 2, 2]);
    }

    #[test]
    fn short_cases_that_need_one_cluster_stay_together() {
        let zoned = ("cluster: {zones: [a]}", 10);
        assert_eq!(numbers(&[("", 100), zoned, zoned, ("", 5)], 2), [1, 2, 2, 1]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(14), failure_persistence: None, ..Config::with_cases(32) })]

        #[test]
        fn no_shard_is_longer_than_another_by_more_than_one_case(
            times in prop::collection::vec(1..300_u64, 1..20),
            count in 1..6_usize,
        ) {
            let mut sums = vec![0; count];
            let cases: Vec<_> = times.iter().map(|time| ("", *time)).collect();
            for (number, time) in numbers(&cases, count).into_iter().zip(&times) {
                sums[number - 1] += time;
            }
            prop_assert!(sums.iter().max().unwrap() - sums.iter().min().unwrap() <= *times.iter().max().unwrap());
        }
    }
}
