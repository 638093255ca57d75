//! What is needed to undo the work of some identities. It is on disk, so that another process can.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use futures::future::try_join_all;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::access::Access;
use super::census::Census;
use super::change::Change;
use super::history::History;
use super::leftovers::leftovers;
use super::objects::{Address, Key};
use super::undo::{Left, undo};
use crate::cluster::Audit;
use crate::host::home;

/// An operator that still runs may write again while its work is undone.
const PASSES: usize = 3;
/// Of the requests that remove identities.
const AT_ONCE: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
struct Content {
    /// Each has the name of its namespace.
    identities: BTreeSet<String>,
    /// A place in the audit log before all their writes.
    since: u64,
    /// Without such a log: what kubelore has seen its own requests do, for which identity, oldest first.
    requests: Vec<(String, Change)>,
    #[serde(flatten)]
    census: Census,
}

pub struct Note {
    file: PathBuf,
    content: Mutex<Content>,
}

impl Note {
    /// For identities that are yet to be made.
    pub async fn begin(access: Access<'_>, file: PathBuf, census: Census) -> Result<Self> {
        let since: u64 = match &access.cluster.audit {
            Some(audit) => audit.end().await?,
            None => 0,
        };
        let note = Self { file, content: Mutex::default() };
        note.update(|content| (content.since, content.census) = (since, census)).map(|()| note)
    }

    pub fn read(file: &Path) -> Result<Self> {
        let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(file)?)?);
        let content: Content = read().with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Self { file: file.to_owned(), content: content.into() })
    }

    fn update(&self, change: impl FnOnce(&mut Content)) -> Result<()> {
        let mut content = self.content.lock();
        change(&mut content);
        home::write_private(&self.file, serde_json::to_vec(&*content)?)
    }

    pub fn add_identity(&self, name: &str) -> Result<()> {
        self.update(|content| content.identities.extend([name.to_owned()]))
    }

    pub fn add_request(&self, identity: &str, change: Change) -> Result<()> {
        self.update(|content| content.requests.push((identity.to_owned(), change)))
    }

    /// Undoes what its identities did. That can be done again, to no effect.
    pub async fn undo(&self, access: Access<'_>) -> Result<Vec<Left>> {
        let identities = self.content.lock().identities.clone();
        let (mut left, history) = self.undo_part(access, identities, |_| true).await?;
        left.extend(leftovers(access.api, &history).await?);
        Ok(left)
    }

    /// What is known of some of its identities.
    pub async fn history(&self, audit: Option<&Audit>, identities: &BTreeSet<String>) -> Result<History> {
        let Content { since, requests, .. } = self.content.lock().clone();
        if let Some(audit) = audit {
            return History::read(audit, identities, since).await;
        }
        let mut history = History::new(identities);
        history.is_partial = true;
        requests.into_iter().filter(|(by, _)| identities.contains(by)).for_each(|(_, it)| history.add(it));
        Ok(history)
    }

    /// What some of them did to the addresses that are `wanted`. Returns too what is known of them.
    pub async fn undo_part(
        &self,
        access: Access<'_>,
        identities: BTreeSet<String>,
        wanted: impl Fn(&Address) -> bool,
    ) -> Result<(Vec<Left>, History)> {
        let Some(audit) = &access.cluster.audit else {
            let history = self.history(None, &identities).await?;
            let left = undo(access, &history, &wanted).await?;
            self.forget_reverted(&identities, |it| {
                wanted(it) && left.iter().all(|left| left.address != *it)
            })?;
            return Ok((left, history));
        };
        let (mut left, mut undone, mut history) = (Vec::new(), Vec::new(), History::default());
        for _ in 0..PASSES {
            history = self.history(Some(audit), &identities).await?;
            let changes = || history.changes.values().flatten().filter(|change| wanted(&change.address));
            // What was put back under another UID has left the history.
            if changes().all(|change| undone.contains(change)) {
                break;
            }
            left = undo(access, &history, &wanted).await?;
            undone = changes().cloned().collect();
        }
        Ok((left, history))
    }

    /// If such a field has the case's value once more, then that is someone else's doing.
    fn forget_reverted(
        &self,
        identities: &BTreeSet<String>,
        is_undone: impl Fn(&Address) -> bool,
    ) -> Result<()> {
        self.update(|Content { requests, .. }| {
            // Changes that lie on top of each other are undone together, at the end.
            let others = requests.iter().filter(|(by, _)| !identities.contains(by));
            let shared: BTreeSet<Key> = others.map(|(_, it)| it.address.key()).collect();
            requests.retain(|(_, Change { address, before, after })| {
                before.is_none() || after.is_none() || shared.contains(&address.key()) || !is_undone(address)
            });
        })
    }

    /// Names what is `left` and what is new, and removes the identities and the note.
    pub async fn close(&self, access: Access<'_>, left: Vec<Left>) -> Result<()> {
        let Content { identities, census, .. } = self.content.lock().clone();
        access.named.lock().extend(left.iter().map(|it| it.address.clone()));
        let news = census.news(access).await?;
        left.into_iter().map(|it| it.notice).chain(news).for_each(|notice| access.events.notice(notice));
        if let Some(audit) = &access.cluster.audit {
            for some in Vec::from_iter(identities).chunks(AT_ONCE) {
                try_join_all(some.iter().map(|name| audit.remove_identity(name)).collect::<Vec<_>>()).await?;
            }
        }
        self.remove()
    }

    pub fn remove(&self) -> Result<()> {
        std::fs::remove_file(&self.file).with_context(|| format!("cannot remove {}", self.file.display()))
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::observe::Resource;

    #[test]
    fn a_note_of_an_earlier_release_undoes_nothing_and_names_what_is_new() {
        let namespace = |name: &str| json!({"kind": "Namespace", "metadata": {"name": name}});
        let stored = json!({
            "collections": ["/api/v1/namespaces"],
            "objects": {"/api/v1/namespaces/old": namespace("old")},
            "changes": [{"path": "/api/v1/namespaces/new", "before": null, "after": {"uid": "1", "essence": namespace("new")}}],
            "names": ["0123456789ab"],
            "running": null,
        });
        let content: Content = serde_json::from_value(stored).unwrap();
        assert!(content.identities.is_empty() && content.requests.is_empty());
        let now = ["old", "new"]
            .map(|name| Address::of(&Resource::core("namespaces", "", false), &namespace(name)));
        let notice = content.census.news_among(now.into_iter()).unwrap();
        assert!(notice.ends_with("made:\n  kubectl delete namespaces/new"), "{notice}");
    }
}
