//! One WATCH after another, each from where the last one ended.
//!
//! kube's own watcher lists again in silence when it falls behind, which would hide lost changes.

use std::pin::pin;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use futures::{FutureExt, StreamExt, stream};
use kube::core::WatchEvent;
use serde_json::Value as Json;
use tokio::sync::watch::Sender;
use tokio::time::{sleep, timeout};

use super::limits::Broken;
use super::progress::{Message, Next, Progress};
use super::target::number;
use super::{Api, Resource, Target, refusal};
use crate::cluster::PATIENCE;

/// Below kube's read timeout, so that it is the server that ends a quiet watch.
const LONG: u32 = 240;
const RECONNECT: Duration = Duration::from_millis(200);

/// Tells a `Progress` what the server says of a target.
#[derive(Clone)]
pub struct Stream {
    pub api: Api,
    pub target: Target,
    pub progress: Sender<Progress>,
}

impl Stream {
    /// Goes on until the watch is broken, or its task is aborted.
    pub async fn follow(self) {
        let mut saw_it_ready = false;
        while self.progress.borrow().broken.is_none() {
            match self.watch(LONG, |_| false).await {
                Ok(_) => saw_it_ready = false,
                // A server that has restarted refuses everybody until it has read its RBAC rules.
                Err(error) if refusal(&error) == Some(403) && self.api.breaks() > 0 && !saw_it_ready => {
                    timeout(PATIENCE, self.until_ready()).await.ok();
                    saw_it_ready = true;
                }
                Err(error) => {
                    let other = |error: anyhow::Error| Broken::Other(format!("{error:#}"));
                    self.tell(Message::Broken(error.downcast().unwrap_or_else(other)));
                }
            }
        }
    }

    fn tell(&self, message: Message) {
        self.progress.send_modify(|progress| progress.take(message));
    }

    async fn until_ready(&self) {
        while self.api.text("/readyz").await.is_err() {
            sleep(RECONNECT).await;
        }
    }

    /// One request, which ends after `seconds`, when there is `enough`, or with its connection.
    ///
    /// Returns whether it ran to a proper end. An error is one that resuming cannot mend.
    pub async fn watch(&self, seconds: u32, enough: impl Fn(&Progress) -> bool) -> Result<bool> {
        let (resource, from) = {
            let progress = self.progress.borrow();
            (progress.resource.clone(), progress.version.clone())
        };
        let Some(resource) = resource else {
            sleep(RECONNECT).await;
            return self.list_again().await;
        };
        let span = [("resourceVersion", &*from), ("timeoutSeconds", &seconds.to_string())];
        let query = [[("watch", "true"), ("allowWatchBookmarks", "true")], span].concat();
        let request = http::Request::get(self.target.url(&resource, &query)).body(Vec::new())?;
        let started = tokio::time::Instant::now();
        let read = async {
            let mut events = pin!(self.api.client.request_events::<Json>(request).await?);
            while let Some(event) = events.next().await.transpose()? {
                self.tell(match event {
                    WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                        Message::update(object, false)
                    }
                    WatchEvent::Deleted(object) => Message::update(object, true),
                    WatchEvent::Bookmark(mark) => Message::Bookmark(mark.metadata.resource_version),
                    WatchEvent::Error(status) => return Err(kube::Error::Api(status)),
                });
                let is_over = |progress: &Progress| progress.broken.is_some() || enough(progress);
                if is_over(&self.progress.borrow()) {
                    return Ok(true);
                }
                // A burst that is already in the buffer would otherwise keep this thread to itself.
                tokio::task::coop::consume_budget().await;
            }
            // A server that shuts down, or drops a slow reader, ends the stream early and without a word.
            Ok(started.elapsed().as_secs() >= seconds.into())
        };
        let error = match read.await {
            Ok(true) => return Ok(true),
            Ok(false) => anyhow::anyhow!("the server ended the watch"),
            Err(error) => self.api.explain(error),
        };
        let next = self.progress.borrow().after(refusal(&error));
        match next {
            Next::Resume => sleep(RECONNECT).map(|()| Ok(false)).await,
            Next::List => self.list_again().await,
            Next::Expire if self.api.expects_restarts => self.read_history(resource).await,
            Next::Expire => Err(Broken::Lost(error.to_string()).into()),
            Next::Fail => Err(error),
        }
    }

    /// A new API server watches only from its own start. etcd still has what came before, and a LIST of each
    /// version in turn shows every change. That takes a request for each write to the whole cluster.
    async fn read_history(&self, resource: Resource) -> Result<bool> {
        let read = async {
            let first = self.progress.borrow().version.clone();
            let present = self.target.list(&self.api).await?;
            let (first, last) =
                number(&first).zip(number(&present.version)).context("its versions are not numbers")?;
            let list = |version: u128| {
                let resource = resource.clone();
                async move { self.target.list_as(&self.api, resource, Some(&version.to_string())).await }
            };
            let (mut before, mut listings) =
                (list(first).await?, stream::iter(first + 1..=last).map(list).buffered(4));
            while let Some(after) = listings.next().await.transpose()? {
                Message::between(&before, &after).into_iter().for_each(|message| self.tell(message));
                before = after;
            }
            anyhow::Ok(())
        };
        let breaks = self.api.breaks();
        let Err(error) = read.await else { return Ok(false) };
        let will_pass = self.api.breaks() > breaks || matches!(refusal(&error), Some(403 | 429 | 500..));
        ensure!(will_pass, Broken::Lost(format!("{error:#}")));
        sleep(RECONNECT).await;
        Ok(false)
    }

    async fn list_again(&self) -> Result<bool> {
        match self.target.list(&self.api).await {
            Ok(listing) => self.tell(Message::Listed(listing)),
            Err(error) if error.is::<Broken>() || matches!(refusal(&error), Some(400..=405)) => {
                return Err(error);
            }
            Err(_) => sleep(RECONNECT).await,
        }
        Ok(false)
    }
}
