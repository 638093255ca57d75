//! `eventually`.

use std::time::{Duration, SystemTime};

use futures::FutureExt;
use futures::future::{select_all, try_join_all};
use humantime::format_duration;
use tokio::time::timeout;

use super::{Fields, Steps, still_after};
use crate::expr::{EvalError, Scope};
use crate::model::DoubtKind;
use crate::observe::was_lost;
use crate::run::fault::Fault;
use crate::run::fixture::{Fixture, Followed, Judged, Moment, OVERTIME};
use crate::spec::verb::eventually::Eventually;
use crate::spec::{Cel, Step};

pub async fn play(verb: &Eventually, step: &Step, steps: &mut Steps<'_>) -> Result<Fields, Fault> {
    steps.begin(step);
    let within = steps.within(step);
    let (condition, since) = (&verb.condition, verb.since.as_ref().map(|name| name.value.as_str()));
    let (fixture @ Fixture { runner, watches, .. }, scope) = (steps.fixture, &steps.variables.scope);
    let names = watches.read_by(scope, [condition.value.as_ref()]);
    let mut fresh;
    let watches = match (since, &names[..]) {
        (Some(since), [name]) => {
            let watch = steps.lookbacks.0.get_mut(&(since.to_owned(), (*name).to_owned()));
            let watch = watch.ok_or_else(|| {
                Fault::of_evaluation(&EvalError::Unbound(since.to_owned()), &condition.place)
            })?;
            watch.feed.rewind();
            std::slice::from_mut(watch)
        }
        _ => {
            let following: Vec<_> = names.iter().map(|name| watches.follow(runner, name)).collect();
            fresh = try_join_all(following).await?;
            &mut fresh[..]
        }
    };
    let mut wait =
        Wait { fixture, condition, watches, scope, since, is_first: true, judged: Judged::Fails, lost: None };
    Ok(Fields::of([("at", wait.until_true(within).await?.into())]))
}

/// An `eventually` under way.
struct Wait<'a> {
    fixture: &'a Fixture<'a>,
    condition: &'a Cel,
    watches: &'a mut [Followed],
    /// Without the watches.
    scope: &'a Scope,
    since: Option<&'a str>,
    is_first: bool,
    /// The last state.
    judged: Judged,
    lost: Option<anyhow::Error>,
}

impl Wait<'_> {
    /// Returns when the state that satisfied the condition was seen.
    async fn until_true(&mut self, within: Duration) -> Result<SystemTime, Fault> {
        if let Ok(ended) = timeout(within, self.follow()).await {
            return ended;
        }
        try_join_all(self.watches.iter_mut().map(Followed::seal).collect::<Vec<_>>()).await?;
        let slow = |_| {
            let within = format_duration(within);
            Fault::error(format!("the condition takes so long that not every change was judged in {within}"))
        };
        if let Some(at) = timeout(OVERTIME, self.catch_up()).await.map_err(slow)?? {
            return Ok(at);
        }
        let judged = std::mem::replace(&mut self.judged, Judged::Fails);
        let fault =
            self.fixture.judge.unmet(self.condition, &self.scope(), judged, &still_after(within)).await;
        Err(match &self.lost {
            Some(lost) => fault.unjudged(&lost.to_string()),
            None => fault,
        })
    }

    async fn follow(&mut self) -> Result<SystemTime, Fault> {
        loop {
            if let Some(at) = self.judge().await? {
                return Ok(at);
            }
            let next = select_all(self.watches.iter_mut().map(|watch| watch.feed.advance().boxed()));
            match next.map(|(advanced, index, _)| (advanced, index)).await {
                (Ok(_), _) => {}
                // What a new LIST shows is true all the same; but the first time that it was is unknown.
                (Err(error), index) if was_lost(&error) && self.since.is_none() => {
                    self.watches[index] =
                        self.fixture.watches.follow(self.fixture.runner, &self.watches[index].name).await?;
                    self.lost = Some(error);
                }
                (Err(error), _) => return Err(error.into()),
            }
        }
    }

    /// Judges the state at which time ran out, and what sealed watches still hold.
    async fn catch_up(&mut self) -> Result<Option<SystemTime>, Fault> {
        let mut at = self.judge().await?;
        for index in 0..self.watches.len() {
            while at.is_none() && self.watches[index].feed.advance().await?.is_some() {
                at = self.judge().await?;
            }
        }
        Ok(at)
    }

    fn scope(&self) -> Scope {
        let mut scope = self.scope.clone();
        self.watches
            .iter()
            .for_each(|watch| scope.bind_watch(&watch.name, watch.feed.state().value(), watch.past()));
        scope
    }

    async fn judge(&mut self) -> Result<Option<SystemTime>, Fault> {
        let (Fixture { runner, watches, judge, .. }, mut scope) = (self.fixture, self.scope());
        let mut at = self.watches.first().map_or_else(SystemTime::now, |watch| watch.feed.state().at);
        if self.watches.len() > 1 {
            if judge.weigh(self.condition, &scope).await?.is_none() {
                self.judged = Judged::Fails;
                return Ok(None);
            }
            // Changes to different watches have no common order, so this mixture may never have existed.
            let names: Vec<&str> = self.watches.iter().map(|watch| watch.name.as_str()).collect();
            watches.refresh(runner, &names, &mut scope).await?;
            at = SystemTime::now();
        }
        self.judged = judge.judge(self.condition, &scope, Moment::Awaited).await?;
        let is_first = std::mem::take(&mut self.is_first);
        if let Some(step) = self.since.filter(|_| is_first && self.judged.holds()) {
            judge.doubt(self.condition.place.doubt(
                DoubtKind::Since,
                format!("this was already true before `{step}` began, so it says nothing of that step"),
                "claim something that the step brings about; for what is true now, write `expect`",
            ))?;
        }
        Ok(self.judged.holds().then_some(at))
    }
}
