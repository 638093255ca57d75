//! Runs the attempts of a selection side by side on one cluster.

use std::collections::BTreeMap;
use std::sync::Arc;

use futures::stream::{FuturesUnordered, StreamExt};
use tokio::task::JoinSet;

use super::attempt::{self, Followers, Teardown};
use super::runner::Runner;
use super::{Settings, case};
use crate::model::{CaseReport, Event, EventSink, Outcome, Skip, VersionRequest};
use crate::plan::{Group, Planned, Queue, Selection, Ticket};

/// The attempts that have ended, of those that the run is to make.
pub struct Results<'a> {
    selection: &'a Selection,
    events: &'a EventSink,
    /// By the case's index, then the attempt.
    ended: BTreeMap<(usize, u32), CaseReport>,
}

impl<'a> Results<'a> {
    pub fn new(selection: &'a Selection, events: &'a EventSink) -> Self {
        Self { selection, events, ended: BTreeMap::new() }
    }

    pub fn owes(&self, group: &Group) -> bool {
        group.attempts.iter().any(|attempt| !self.ended.contains_key(attempt))
    }

    pub fn into_cases(self) -> Vec<CaseReport> {
        self.ended.into_values().collect()
    }

    pub fn skip_outside(&mut self, group: &Group, settings: &Settings, version: Option<VersionRequest>) {
        self.give_up(group, Some(Skip::Version), |planned| settings.outside(planned, version));
    }

    /// Ends the attempts for which `why` gives a reason: as skipped, or without a `skip` as errors.
    pub fn give_up(&mut self, group: &Group, skip: Option<Skip>, why: impl Fn(&Planned) -> Option<String>) {
        let outcome = if skip.is_some() { Outcome::Skipped } else { Outcome::Error };
        for &(index, attempt) in &group.attempts {
            let planned = &self.selection.cases[index];
            let reason @ Some(_) = why(planned) else { continue };
            self.end(index, CaseReport { outcome, reason, skip, ..planned.report(attempt) });
        }
    }

    fn end(&mut self, index: usize, report: CaseReport) {
        self.ended.entry((index, report.attempt)).or_insert_with(|| {
            self.events.send(Event::CaseEnded(Box::new(report.clone())));
            report
        });
    }
}

/// Returns early if the run is cancelled or the cluster spoiled, once what had started has ended.
pub async fn play(runner: &Arc<Runner>, group: &Group, results: &mut Results<'_>) {
    results.skip_outside(group, &runner.settings, Some(runner.cluster.version.into()));
    results.give_up(group, Some(Skip::Cluster), |planned| attempt::lack(runner, &planned.case));
    let cases = &results.selection.cases;
    let owed = group.attempts.iter().filter(|attempt| !results.ended.contains_key(attempt));
    let owed = owed.map(|&(index, attempt)| (index, attempt, &cases[index].case));
    let mut queue = Queue::new(owed.collect(), runner.settings.jobs());

    let mut judging = FuturesUnordered::new();
    let mut leaving = JoinSet::new();
    loop {
        while let Some(ticket) = runner.is_open().then(|| queue.start()).flatten() {
            let planned = Arc::clone(&cases[ticket.index]);
            let task = tokio::spawn(case::play(Arc::clone(runner), planned, ticket.attempt));
            judging.push(async move { (ticket, task.await) });
        }
        // What is still leaving goes with the cluster.
        if judging.is_empty() && queue.waiting().next().is_none() && !runner.cluster_lasts {
            return leaving.shutdown().await;
        }
        tokio::select! {
            Some((ticket, ended)) = judging.next() => {
                queue.judged();
                let (report, teardown) = ended.unwrap_or_else(|panic| {
                    runner.leave_untidy();
                    let reason = Some(format!("kubelore itself failed: {panic}"));
                    let report = cases[ticket.index].report(ticket.attempt);
                    (CaseReport { outcome: Outcome::Error, reason, ..report }, Teardown::default())
                });
                results.end(ticket.index, report);
                let followers = followers(&queue, &ticket, runner.is_open());
                let runner = Arc::clone(runner);
                leaving.spawn(async move {
                    teardown.clear(&runner, followers).await;
                    ticket
                });
            }
            Some(left) = leaving.join_next() => match left {
                Ok(ticket) => queue.left(&ticket),
                Err(_) => runner.spoil("kubelore itself failed while it cleared a case away"),
            },
            else => return,
        }
    }
}

fn followers(queue: &Queue, ticket: &Ticket, open: bool) -> Followers {
    if !open || queue.waiting().next().is_none() {
        Followers::None
    } else if queue.waiting().all(|later| later.needs.locks.is_disjoint(&ticket.needs.locks)) {
        Followers::Some
    } else {
        Followers::Contending
    }
}
