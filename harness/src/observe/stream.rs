//! One WATCH after another, each from where the last one ended.
//!
//! kube's own watcher lists again in silence when it falls behind, which would hide lost changes.

use std::pin::pin;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use anyhow::Result;
use futures::StreamExt;
use kube::core::WatchEvent;
use serde_json::Value as Json;
use tokio::sync::mpsc::UnboundedSender;
use tokio::time::{sleep, timeout};

use super::api::PATIENCE;
use super::state::Update;
use super::target::version;
use super::{Api, Target, refusal};

/// Below kube's read timeout, so that it is the server that ends a quiet watch.
const LONG: u32 = 240;
const RECONNECT: Duration = Duration::from_millis(200);

/// The server no longer has the changes since the last one that was seen.
#[derive(Debug, thiserror::Error)]
#[error("the watch expired, and changes were lost ({0})")]
pub struct Lost(String);

#[derive(Debug)]
pub(super) enum Message {
    Update(Update),
    /// Nothing else has happened up to this version.
    Bookmark(String),
}

impl Message {
    pub fn version(&self) -> &str {
        match self {
            Self::Update(update) => version(&update.object),
            Self::Bookmark(version) => version,
        }
    }
}

/// Sends every change after `from`, until it sends an error or its task is aborted.
pub(super) async fn follow(
    api: Api,
    target: Target,
    mut from: String,
    out: UnboundedSender<Result<Message>>,
) {
    let mut saw_it_ready = false;
    loop {
        let send = |message: Message| out.send(Ok(message)).is_ok();
        match watch(&api, &target, &mut from, LONG, send).await {
            Ok(_) => saw_it_ready = false,
            // A server that has restarted refuses everybody until it has read its RBAC rules.
            Err(error) if refusal(&error) == Some(403) && api.breaks() > 0 && !saw_it_ready => {
                timeout(PATIENCE, until_ready(&api)).await.ok();
                saw_it_ready = true;
            }
            Err(error) => {
                out.send(Err(error)).ok();
                return;
            }
        }
    }
}

async fn until_ready(api: &Api) {
    while api.text("/readyz").await.is_err() {
        sleep(RECONNECT).await;
    }
}

/// One request, which ends after `seconds`, when `more` says no, or with its connection.
///
/// Returns whether it ran to a proper end. An error is one that resuming cannot mend.
pub(super) async fn watch(
    api: &Api,
    target: &Target,
    from: &mut String,
    seconds: u32,
    mut more: impl FnMut(Message) -> bool,
) -> Result<bool> {
    let url = target.url(&[
        ("watch", "true"),
        ("allowWatchBookmarks", "true"),
        ("resourceVersion", from),
        ("timeoutSeconds", &seconds.to_string()),
    ]);
    let request = http::Request::get(url).body(Vec::new())?;
    let started = tokio::time::Instant::now();
    let read = async {
        let mut events = pin!(api.client.request_events::<Json>(request).await?);
        while let Some(event) = events.next().await.transpose()? {
            let update =
                |object: Json, gone: bool| Update { object: Arc::new(object), gone, at: SystemTime::now() };
            let message = match event {
                WatchEvent::Added(object) | WatchEvent::Modified(object) => {
                    Message::Update(update(object, false))
                }
                WatchEvent::Deleted(object) => Message::Update(update(object, true)),
                WatchEvent::Bookmark(mark) => Message::Bookmark(mark.metadata.resource_version),
                WatchEvent::Error(status) => return Err(kube::Error::Api(status)),
            };
            message.version().clone_into(from);
            if !more(message) {
                return Ok(true);
            }
        }
        // A server that shuts down, or drops a slow reader, ends the stream early and without a word.
        Ok(started.elapsed().as_secs() >= seconds.into())
    };
    match read.await.map_err(|error| api.explain(error)) {
        Ok(true) => return Ok(true),
        Err(error) if refusal(&error) == Some(410) => return Err(Lost(error.to_string()).into()),
        Err(error) if matches!(refusal(&error), Some(400..=405)) => return Err(error),
        Ok(false) | Err(_) => sleep(RECONNECT).await,
    }
    Ok(false)
}
