//! `expect`, `eventually`, `consistently` and `always`.

use std::pin::pin;
use std::time::{Duration, SystemTime};

use futures::FutureExt;
use futures::future::{select_all, try_join_all};
use humantime::format_duration;
use tokio::time::{Instant, timeout};
use tokio_util::sync::CancellationToken;

use super::Setting;
use super::fault::Fault;
use super::steps::{Fields, Player};
use crate::expr::{EvalError, Scope};
use crate::model::{Phase, Verb};
use crate::observe::{Feed, Lost};
use crate::spec::{Action, Cel, Step};

/// For a watch to deliver the changes that it still owes.
const CATCH_UP: Duration = Duration::from_secs(60);

/// Something that is absent may still come.
pub fn holds_yet(condition: &Cel, scope: &Scope) -> Result<bool, Fault> {
    match scope.holds(&condition.value) {
        Err(EvalError::Absent(_)) => Ok(false),
        judged => judged.map_err(|error| Fault::of_evaluation(&error, &condition.place)),
    }
}

fn demand(
    setting: &Setting,
    condition: &Cel,
    scope: &Scope,
    when: impl FnOnce() -> String,
) -> Result<(), Fault> {
    match holds_yet(condition, scope)? {
        true => Ok(()),
        false => Err(Fault::of_condition(condition, scope, &setting.journal.secrets, &when())),
    }
}

async fn seal(feed: &mut Feed) -> anyhow::Result<()> {
    let sealed = timeout(CATCH_UP, feed.seal()).await;
    sealed.unwrap_or_else(|_| Err(anyhow::anyhow!("the watch did not catch up with the cluster in 60s")))
}

/// A condition that is judged on every state of its one watch.
struct Guard<'a> {
    condition: &'a Cel,
    watch: &'a str,
    feed: Feed,
    scope: Scope,
}

impl<'a> Guard<'a> {
    async fn open(setting: &'a Setting<'a>, condition: &'a Cel, scope: Scope) -> Result<Self, Fault> {
        let names = setting.watches.read_by(&scope, [condition.value.as_ref()]);
        let [watch] = names[..] else {
            return Err(Fault::error("it must read one watch").at(&condition.place));
        };
        Ok(Self { condition, watch, feed: setting.watches.feed(setting.stage, watch).await?, scope })
    }

    /// Judges every state up to the moment at which `over` ends.
    async fn keep(mut self, setting: &Setting<'_>, over: impl Future<Output = ()>) -> Result<(), Fault> {
        let (first, mut over, mut sealed) = (self.feed.state().at, pin!(over), false);
        let broken = |error: anyhow::Error| Fault::from(error).at(&self.condition.place);
        loop {
            let state = self.feed.state();
            self.scope.bind(self.watch, state.value());
            let when = || match state.at.duration_since(first).unwrap_or_default() {
                Duration::ZERO => ", from the start".to_owned(),
                time => format!(", after {:.1}s", time.as_secs_f64()),
            };
            demand(setting, self.condition, &self.scope, when)?;
            tokio::select! {
                biased;
                () = &mut over, if !sealed => {
                    sealed = true;
                    seal(&mut self.feed).await.map_err(broken)?;
                }
                advanced = self.feed.advance() => if advanced.map_err(broken)?.is_none() {
                    return Ok(());
                },
            }
        }
    }
}

impl Player<'_> {
    pub fn expect(&self, condition: &Cel, when: &str) -> Result<(), Fault> {
        demand(self.setting, condition, &self.scope, || when.to_owned())
    }

    pub async fn consistently(&self, condition: &Cel, duration: Duration) -> Result<(), Fault> {
        let guard = Guard::open(self.setting, condition, self.scope.clone()).await?;
        guard.keep(self.setting, tokio::time::sleep(duration)).await
    }

    /// The case's steps, with its `always` conditions judged beside them.
    pub async fn guarded_steps(&mut self) -> Result<(), Fault> {
        let setting = self.setting;
        let (case, journal) = (&setting.planned.case, &setting.journal);
        let guards = case.always.iter().map(|condition| Guard::open(setting, condition, self.scope.clone()));
        let guards = try_join_all(guards.collect::<Vec<_>>()).await?;
        case.always.iter().for_each(|condition| self.mark_asserted(condition));
        let done = CancellationToken::new();
        let keeping = guards.into_iter().map(|guard| {
            let condition = guard.condition;
            guard
                .keep(setting, done.cancelled())
                .map(move |kept| kept.map_err(|fault| (Some(condition), fault)))
        });
        let keeping = try_join_all(keeping.collect::<Vec<_>>());
        let steps = async {
            self.phase(Phase::Steps, &case.steps).await.map_err(|fault| (None, fault))?;
            done.cancel();
            Ok(())
        };
        let (judged, outcome) = match tokio::try_join!(keeping, steps) {
            Ok(_) => (case.always.iter().collect(), Ok(())),
            Err((broken, fault)) => (Vec::from_iter(broken), Err(fault)),
        };
        journal.abandon_step();
        for condition in judged {
            journal.begin_step(self.report(Verb::Always, condition.value.text(), true));
            journal.end_step(outcome.is_ok());
        }
        outcome
    }

    /// Starts to collect the changes that later steps will look back on, from the start of this one.
    pub async fn open_lookbacks(&mut self, step: &Step) -> Result<(), Fault> {
        let Setting { stage, planned, watches, .. } = self.setting;
        let Some(name) = &step.name else { return Ok(()) };
        let conditions = planned.case.all_steps().into_iter().filter_map(|later| match &later.action {
            Action::Eventually { condition, since: Some(since) } if since == name => {
                Some(condition.value.as_ref())
            }
            _ => None,
        });
        for watch in watches.read_by(&self.scope, conditions.collect::<Vec<_>>()) {
            self.lookbacks.insert((name.clone(), watch.to_owned()), watches.feed(stage, watch).await?);
        }
        Ok(())
    }

    pub async fn eventually(
        &mut self,
        condition: &Cel,
        since: Option<&str>,
        within: Duration,
    ) -> Result<Fields, Fault> {
        let Setting { stage, watches, .. } = self.setting;
        let names = watches.read_by(&self.scope, [condition.value.as_ref()]);
        let mut fresh = Vec::new();
        let feeds = match (since, &names[..]) {
            (Some(since), [watch]) => {
                let feed = self.lookbacks.get_mut(&(since.to_owned(), (*watch).to_owned()));
                let feed = feed.ok_or_else(|| {
                    Fault::of_evaluation(&EvalError::Unbound(since.to_owned()), &condition.place)
                })?;
                feed.rewind();
                std::slice::from_mut(feed)
            }
            _ => {
                fresh.extend(
                    try_join_all(names.iter().map(|name| watches.feed(stage, name)).collect::<Vec<_>>())
                        .await?,
                );
                &mut fresh[..]
            }
        };
        let mut wait =
            Wait { setting: self.setting, condition, names, feeds, scope: self.scope.clone(), lost: None };
        Ok(vec![("at", wait.until_true(within, since.is_some()).await?.into())])
    }
}

/// An `eventually` under way.
struct Wait<'a> {
    setting: &'a Setting<'a>,
    condition: &'a Cel,
    names: Vec<&'a str>,
    /// One for each name.
    feeds: &'a mut [Feed],
    scope: Scope,
    lost: Option<anyhow::Error>,
}

impl Wait<'_> {
    /// Returns when the state that satisfied the condition was seen.
    async fn until_true(&mut self, within: Duration, looks_back: bool) -> Result<SystemTime, Fault> {
        let started = Instant::now();
        loop {
            if let Some(at) = self.judge().await? {
                return Ok(at);
            }
            let Some(left) = within.checked_sub(started.elapsed()) else { break };
            let next = select_all(self.feeds.iter_mut().map(|feed| feed.advance().boxed()));
            match timeout(left, next).await.map(|(advanced, index, _)| (advanced, index)) {
                Ok((Ok(Some(_)), _)) => {}
                // What a new LIST shows is true all the same; but the first time that it was is unknown.
                Ok((Err(error), index)) if error.is::<Lost>() && !looks_back => {
                    self.feeds[index] =
                        self.setting.watches.feed(self.setting.stage, self.names[index]).await?;
                    self.lost = Some(error);
                }
                Ok((Err(error), _)) => return Err(error.into()),
                Ok((Ok(None), _)) | Err(_) => break,
            }
        }
        try_join_all(self.feeds.iter_mut().map(seal).collect::<Vec<_>>()).await?;
        for index in 0..self.feeds.len() {
            while self.feeds[index].advance().await?.is_some() {
                if let Some(at) = self.judge().await? {
                    return Ok(at);
                }
            }
        }
        let when = format!(", still after {}", format_duration(within));
        let fault = Fault::of_condition(self.condition, &self.scope, &self.setting.journal.secrets, &when);
        Err(match &self.lost {
            Some(lost) => fault.unjudged(&lost.to_string()),
            None => fault,
        })
    }

    async fn judge(&mut self) -> Result<Option<SystemTime>, Fault> {
        for (name, feed) in self.names.iter().zip(self.feeds.iter()) {
            self.scope.bind(name, feed.state().value());
        }
        if !holds_yet(self.condition, &self.scope)? {
            return Ok(None);
        }
        if let [feed] = &self.feeds[..] {
            return Ok(Some(feed.state().at));
        }
        // Changes to different watches have no common order, so this mixture may never have existed.
        self.setting.watches.refresh(self.setting.stage, &self.names, &mut self.scope).await?;
        Ok(holds_yet(self.condition, &self.scope)?.then(SystemTime::now))
    }
}
