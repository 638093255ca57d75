//! Every state of a target in order, from a fresh LIST on.

use std::sync::Arc;

use anyhow::{Context, Result};
use serde_json::Value as Json;
use tokio::sync::watch::Sender;
use tokio_util::task::AbortOnDropHandle;

use super::limits::{Broken, LIMITS};
use super::progress::Progress;
use super::state::Update;
use super::stream::Stream;
use super::target::number;
use super::{Api, State, Target};

/// Is shown each object before any state that holds it.
pub type Witness = Arc<dyn Fn(&Json) + Send + Sync>;

pub struct Feed {
    stream: Stream,
    witness: Witness,
    state: State,
    /// None once it is sealed.
    follower: Option<AbortOnDropHandle<()>>,
    /// The version at which a sealed feed ends, where versions are numbers.
    end: Option<u128>,
    /// For `rewind`.
    first: Option<State>,
    /// The version of its LIST.
    pub start: Option<u128>,
}

impl Feed {
    pub async fn open(api: &Api, target: &Target) -> Result<Self> {
        Self::witnessed(api, target, Arc::new(|_| ())).await
    }

    /// From now on changes are collected, and timed, whether or not anybody reads them.
    pub async fn witnessed(api: &Api, target: &Target, witness: Witness) -> Result<Self> {
        let listing = target.list(api).await?;
        listing.objects.iter().for_each(witness.as_ref());
        let progress = Sender::new(Progress::new(&listing, LIMITS));
        let stream = Stream { api: api.clone(), target: target.clone(), progress };
        let (start, state) = (number(&listing.version), State::new(listing.objects, target.name.is_some()));
        Ok(Self { follower: Some(follow(&stream)), stream, witness, state, end: None, first: None, start })
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    /// Goes back to the state in which this was first called. A sealed feed has no end any more.
    pub fn rewind(&mut self) {
        self.follower.get_or_insert_with(|| follow(&self.stream));
        self.end = None;
        self.state = self.first.get_or_insert_with(|| self.state.clone()).clone();
        self.stream.progress.send_modify(|progress| progress.backlog.rewind());
    }

    /// Moves on by one change; `None` once a sealed feed has no more. Safe to cancel.
    pub async fn advance(&mut self) -> Result<Option<Update>> {
        tokio::task::coop::consume_budget().await;
        let mut news = self.stream.progress.subscribe();
        loop {
            match self.advance_if_delivered()? {
                None if self.follower.is_some() => news.changed().await?,
                advanced => return Ok(advanced),
            }
        }
    }

    /// As `advance`, but it waits for nothing.
    pub fn advance_if_delivered(&mut self) -> Result<Option<Update>> {
        let mut next = Ok(None);
        self.stream.progress.send_if_modified(|progress| {
            next = match progress.broken.clone() {
                // There is no use in reading all that came before.
                Some(over @ Broken::OverLimit(_)) => Err(over),
                Some(broken) => progress.backlog.next(self.end).and_then(|next| next.ok_or(broken).map(Some)),
                None => progress.backlog.next(self.end),
            };
            false
        });
        Ok(next?.inspect(|update| {
            (self.witness)(&update.object);
            self.state.apply(update);
        }))
    }

    /// Waits for a state.
    pub async fn until(&mut self, wanted: impl Fn(&State) -> bool) -> Result<()> {
        while !wanted(&self.state) {
            self.advance().await?.context("the watch has ended")?;
        }
        Ok(())
    }

    /// Ends the feed at the present, with every change up to it: a silent watch may only be behind.
    ///
    /// A LIST says where the present is. The watch has got there when it passes that version, or when it
    /// shows the same objects after a second in which the server, asked anew, had nothing more to send.
    pub async fn seal(&mut self) -> Result<()> {
        let Stream { api, target, progress } = &self.stream;
        let present = target.list(api).await?;
        // Only the connection that is open can still deliver the last changes of a type that has gone.
        progress.subscribe().wait_for(|it| it.resource == present.resource || it.broken.is_some()).await?;
        if let Some(follower) = self.follower.take() {
            follower.abort();
            follower.await.ok();
        }
        self.end = number(&present.version);
        let is_there = |it: &Progress| present.resource.is_none() || it.has_reached(&present);
        loop {
            progress.borrow().broken.clone().map_or(Ok(()), Err)?;
            if is_there(&progress.borrow()) {
                return Ok(());
            }
            let complete = self.stream.watch(1, is_there).await?;
            if complete && progress.borrow().shows_the_same_as(&present) {
                return Ok(());
            }
        }
    }
}

fn follow(stream: &Stream) -> AbortOnDropHandle<()> {
    AbortOnDropHandle::new(tokio::spawn(stream.clone().follow()))
}
