//! `match` and `no-match`.

mod example;
mod impossible;

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use futures::FutureExt;
use futures::future::{select_all, try_join_all};
use indexmap::IndexSet;
use itertools::Itertools;
use serde_json::Value as Json;
use tokio::time::{Instant, timeout_at};

use self::example::{Example, Judged};
use super::{Fields, Step, Steps, still_after};
use crate::expr::Value;
use crate::expr::like::pair_off;
use crate::object::word;
use crate::observe::{Feed, PATIENCE, State, Target, Witness, was_lost};
use crate::run::fault::Fault;
use crate::run::fixture::Fixture;
use crate::spec::verb::matching::Match;
use crate::spec::{Data, Located};

pub async fn play(verb: &Match, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    let (objects, at) = wait_for(&[verb], step, steps).await?;
    Ok(Fields::of([("objects", Value::from(&Json::Array(objects))), ("at", at.into())]))
}

/// Reports `step`, and waits until all the claims hold at one time.
pub async fn wait_for(claims: &[&Match], step: &Step, steps: &mut Steps<'_>) -> Result<Found, Fault> {
    let (filled, within) = (fill(claims, steps)?, steps.within(step));
    steps.begin(step);
    let deadline = Instant::now() + within;
    let mut wait = Wait::new(filled, steps.fixture, deadline).await?;
    let found = match timeout_at(deadline, wait.follow()).await {
        Ok(found) => Some(found?),
        Err(_) => wait.catch_up().await?,
    };
    found.ok_or_else(|| wait.unmet(within, step))
}

/// Why the claims do not all hold now, in the words for the end of `step`'s time.
pub async fn look(
    claims: &[&Match],
    step: &Step,
    steps: &mut Steps<'_>,
    deadline: Instant,
) -> Result<Option<Fault>, Fault> {
    let mut wait = Wait::new(fill(claims, steps)?, steps.fixture, deadline).await?;
    Ok(wait.judge().await?.is_none().then(|| wait.unmet(steps.within(step), step)))
}

/// An example with its claim, as it is written and with its expressions filled in.
type Filled<'a> = (&'a Match, &'a Located<Data>, Json);

fn fill<'a>(claims: &[&'a Match], steps: &Steps<'_>) -> Result<Vec<Filled<'a>>, Fault> {
    let all = claims.iter().flat_map(|verb| verb.examples.iter().map(move |it| (*verb, it)));
    all.map(|(verb, example)| Ok((verb, example, steps.variables.manifest(&example.value)?))).collect()
}

/// The objects that are like the examples, and when that was seen.
type Found = (Vec<Json>, SystemTime);

struct Wait<'a> {
    fixture: &'a Fixture<'a>,
    /// Each with the index of its feed.
    examples: Vec<(Example<'a>, usize)>,
    feeds: Vec<(Target, Feed)>,
    witness: Witness,
    lost: Option<anyhow::Error>,
}

impl<'a> Wait<'a> {
    async fn new(
        filled: Vec<Filled<'a>>,
        fixture: &'a Fixture<'a>,
        deadline: Instant,
    ) -> Result<Self, Fault> {
        let journal = Arc::clone(&fixture.journal);
        let witness: Witness = Arc::new(move |object| _ = journal.secrets.learn_object(object));
        let mut wait = Self { fixture, examples: Vec::new(), feeds: Vec::new(), witness, lost: None };
        for (verb, written, manifest) in filled {
            let Some(example) = Example::new(verb, written, manifest, fixture, deadline).await? else {
                continue;
            };
            let shared = wait.feeds.iter().position(|(target, _)| *target == example.target);
            if shared.is_none() {
                let feed = wait.open(&example.target).await.map_err(|fault| fault.at(example.place()))?;
                wait.feeds.push((example.target.clone(), feed));
            }
            wait.examples.push((example, shared.unwrap_or(wait.feeds.len() - 1)));
        }
        Ok(wait)
    }

    async fn open(&self, target: &Target) -> Result<Feed, Fault> {
        let opened = Feed::witnessed(&self.fixture.api, target, self.witness.clone()).await;
        Ok(opened.map_err(|error| error.context(format!("cannot list {}", target.resource.plural)))?)
    }

    async fn follow(&mut self) -> Result<Found, Fault> {
        loop {
            if let Some(found) = self.judge().await? {
                return Ok(found);
            }
            let next = select_all(self.feeds.iter_mut().map(|(_, feed)| feed.advance().boxed()));
            match next.map(|(advanced, index, _)| (advanced, index)).await {
                (Ok(_), _) => {}
                (Err(error), index) if was_lost(&error) => {
                    self.feeds[index].1 = self.open(&self.feeds[index].0).await?;
                    self.lost = Some(error);
                }
                (Err(error), _) => return Err(error.into()),
            }
        }
    }

    /// Judges the changes up to the present, which quiet watches may still owe.
    async fn catch_up(&mut self) -> Result<Option<Found>, Fault> {
        let sealed = try_join_all(self.feeds.iter_mut().map(|(_, feed)| feed.seal()).collect::<Vec<_>>());
        let sealed = tokio::time::timeout(PATIENCE, sealed).await;
        sealed.map_err(|_| Fault::error("the watch did not catch up with the cluster in 60s"))??;
        let mut found = self.judge().await?;
        for index in 0..self.feeds.len() {
            while found.is_none() && self.feeds[index].1.advance().await?.is_some() {
                found = self.judge().await?;
            }
        }
        Ok(found)
    }

    async fn judge(&mut self) -> Result<Option<Found>, Fault> {
        let mut states: Vec<State> = self.feeds.iter().map(|(_, feed)| feed.state().clone()).collect();
        if states.len() > 1 && self.judged(&states).is_some() {
            // Changes to different watches have no common order, so this mixture may never have existed.
            let lists = self.feeds.iter().map(|(target, _)| target.list(&self.fixture.api));
            let listings = try_join_all(lists.collect::<Vec<_>>()).await?;
            listings.iter().flat_map(|listing| &listing.objects).for_each(self.witness.as_ref());
            states = listings.into_iter().map(|listing| State::new(listing.objects, false)).collect();
        }
        let Some(all) = self.judged(&states) else { return Ok(None) };
        let at = states.first().map_or_else(SystemTime::now, |state| state.at);
        Ok(Some((all.into_iter().flat_map(|it| it.like).cloned().collect(), at)))
    }

    /// `None` unless every example holds.
    fn judged<'s>(&self, states: &'s [State]) -> Option<Vec<Judged<'s>>> {
        self.each_judged(states).filter(|all| self.left_over(all).is_none())
    }

    /// `None` unless every example holds by itself.
    fn each_judged<'s>(&self, states: &'s [State]) -> Option<Vec<Judged<'s>>> {
        let all = self.examples.iter().map(|(example, index)| example.judge(&states[*index]));
        all.map(|it| it.holds.then_some(it)).collect()
    }

    /// The index of an example that is like only objects which others need. Those that name one object share it.
    fn left_over(&self, all: &[Judged]) -> Option<usize> {
        let needy = self.examples.iter().enumerate().filter(|(_, (example, _))| example.needs_its_own());
        let needy =
            needy.unique_by(|(index, (example, feed))| example.name().map(|it| (*feed, it)).ok_or(*index));
        let needy: Vec<usize> = needy.map(|(index, _)| index).collect();
        let mut objects: IndexSet<(&str, &str, &str)> = IndexSet::new();
        let mut fits: Vec<Vec<usize>> = Vec::new();
        for index in &needy {
            let identities = all[*index].like.iter().map(|object| {
                let metadata = &object["metadata"];
                (word(&metadata["uid"]), word(&metadata["namespace"]), word(&metadata["name"]))
            });
            fits.push(identities.map(|identity| objects.insert_full(identity).0).collect());
        }
        let owners = pair_off(&fits, objects.len());
        (0..needy.len()).find(|at| !owners.contains(&Some(*at))).map(|at| needy[at])
    }

    fn too_few(&self, when: &str) -> Option<Fault> {
        let states: Vec<State> = self.feeds.iter().map(|(_, feed)| feed.state().clone()).collect();
        let all = self.each_judged(&states)?;
        let index = self.left_over(&all)?;
        let example = &self.examples[index].0;
        let title = example.title(all[index].like.first()?);
        let reason = format!("{title} is like this, but another example needs it{when}");
        Some(Fault::failed(reason).at(example.place()))
    }

    fn unmet(&self, within: Duration, step: &Step) -> Fault {
        let when = still_after(within);
        let mut faults = (self.examples.iter())
            .filter_map(|(example, index)| example.unmet(self.feeds[*index].1.state(), &when));
        let first = faults
            .next()
            .or_else(|| self.too_few(&when))
            .unwrap_or_else(|| Fault::failed(format!("they never all held at once{when}")));
        let others = faults.flat_map(|fault| {
            let place = fault.failure.source.map(|source| source.to_string()).unwrap_or_default();
            [format!("{place}: {}", fault.failure.label)].into_iter().chain(fault.failure.details)
        });
        let origin = step.place.source();
        let is_apart = first.failure.source.as_ref().is_some_and(|source| source.file != origin.file);
        let fault = first.details(others.take(60).chain(is_apart.then(|| format!("read from {origin}"))));
        match &self.lost {
            Some(lost) => fault.unjudged(&lost.to_string()),
            None => fault,
        }
    }
}
