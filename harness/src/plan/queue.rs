//! Which attempt may start next.

use std::cmp::Reverse;
use std::collections::{BTreeSet, VecDeque};
use std::time::Duration;

use crate::spec::{Case, Needs};

/// One attempt of the case at an index of its selection.
#[derive(Clone, Debug)]
pub struct Ticket {
    pub index: usize,
    pub attempt: u32,
    pub needs: Needs,
}

/// An attempt takes one of the jobs until it has its outcome, and its locks until its pods are gone.
#[derive(Debug)]
pub struct Queue {
    waiting: VecDeque<Ticket>,
    jobs: usize,
    judging: usize,
    present: usize,
    locks: BTreeSet<String>,
    alone: bool,
}

impl Queue {
    /// One job takes the cases in the order given. More take first what would otherwise be left running by itself.
    ///
    /// Each comes with its index and the number of its attempt.
    pub fn new(mut attempts: Vec<(usize, u32, &Case)>, jobs: usize) -> Self {
        attempts.sort_by_cached_key(|(_, attempt, case)| {
            let weight = (jobs > 1).then(|| (case.needs.alone, !case.needs.locks.is_empty(), guess(case)));
            (*attempt, Reverse(weight))
        });
        let ticket =
            |(index, attempt, case): (_, _, &Case)| Ticket { index, attempt, needs: case.needs.clone() };
        Self::of(attempts.into_iter().map(ticket).collect(), jobs)
    }

    fn of(waiting: VecDeque<Ticket>, jobs: usize) -> Self {
        Self { waiting, jobs, judging: 0, present: 0, locks: BTreeSet::new(), alone: false }
    }

    /// Nothing overtakes a case that waits to be alone.
    pub fn start(&mut self) -> Option<Ticket> {
        if self.alone || self.judging >= self.jobs {
            return None;
        }
        let next = |Ticket { needs, .. }: &Ticket| {
            needs.alone || self.jobs == 1 || needs.locks.is_disjoint(&self.locks)
        };
        let position = self.waiting.iter().position(next)?;
        let needs = &self.waiting[position].needs;
        if (needs.alone && self.present > 0) || !needs.locks.is_disjoint(&self.locks) {
            return None;
        }
        let ticket = self.waiting.remove(position)?;
        self.judging += 1;
        self.present += 1;
        self.alone = ticket.needs.alone;
        self.locks.extend(ticket.needs.locks.iter().cloned());
        Some(ticket)
    }

    /// An attempt has its outcome.
    pub fn judged(&mut self) {
        self.judging -= 1;
    }

    /// An attempt is out of the others' way.
    pub fn left(&mut self, ticket: &Ticket) {
        self.present -= 1;
        self.alone = false;
        self.locks.retain(|lock| !ticket.needs.locks.contains(lock));
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Ticket> {
        self.waiting.iter()
    }
}

/// Only for comparing cases.
pub(super) fn guess(case: &Case) -> Duration {
    let steps = case.all_steps().into_iter();
    let times = steps.flat_map(|step| [step.action.likely_time(), step.within.unwrap_or_default() / 4]);
    times.fold(Duration::ZERO, Duration::saturating_add)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    fn queue(needs: &[(bool, &[&str])], jobs: usize) -> Queue {
        let ticket = |(index, (alone, locks)): (usize, &(bool, &[&str]))| {
            let locks = locks.iter().map(|lock| lock.to_string()).collect();
            Ticket { index, attempt: 1, needs: Needs { alone: *alone, locks, ..Needs::default() } }
        };
        Queue::of(needs.iter().enumerate().map(ticket).collect(), jobs)
    }

    fn started(queue: &mut Queue) -> Vec<usize> {
        std::iter::from_fn(|| queue.start()).map(|ticket| ticket.index).collect()
    }

    #[test]
    fn a_case_overtakes_one_that_waits_for_a_lock_but_not_one_that_waits_to_be_alone() {
        let mut queue =
            queue(&[(false, &["port"]), (false, &["port"]), (false, &[]), (true, &[]), (false, &[])], 9);
        assert_eq!(started(&mut queue), [0, 2]);
    }

    #[test]
    fn a_job_is_free_before_the_locks_are() {
        let mut queue = queue(&[(false, &["port"]), (false, &[]), (false, &["port"])], 1);
        let first = queue.start().unwrap();
        queue.judged();
        assert_eq!(started(&mut queue), [1]);
        queue.judged();
        assert_eq!(started(&mut queue), [0; 0]);
        queue.left(&first);
        assert_eq!(started(&mut queue), [2]);
    }

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Config::with_cases(128) })]

        #[test]
        fn every_case_runs_once_and_never_beside_one_that_it_excludes(
            cases in prop::collection::vec((prop::bool::weighted(0.2), 0..4_usize), 0..20),
            jobs in 1..6_usize,
            luck in any::<u64>(),
        ) {
            let locks: [&[&str]; 4] = [&[], &["a"], &["b"], &["a", "b"]];
            let mut queue = queue(&cases.iter().map(|(alone, n)| (*alone, locks[*n])).collect::<Vec<_>>(), jobs);
            let (mut running, mut done, mut luck) = (Vec::<Ticket>::new(), Vec::new(), fastrand::Rng::with_seed(luck));
            loop {
                while let Some(ticket) = queue.start() {
                    for other in &running {
                        prop_assert!(!other.needs.alone && !ticket.needs.alone);
                        prop_assert!(other.needs.locks.is_disjoint(&ticket.needs.locks));
                    }
                    running.push(ticket);
                    prop_assert!(running.len() <= jobs);
                }
                if running.is_empty() {
                    break;
                }
                let ticket = running.swap_remove(luck.usize(..running.len()));
                queue.judged();
                queue.left(&ticket);
                done.push(ticket.index);
            }
            done.sort_unstable();
            prop_assert_eq!(done, (0..cases.len()).collect::<Vec<_>>());
        }
    }
}
