//! As whom an attempt or a `before-all` acts.

use std::sync::Arc;

use anyhow::Result;
use parking_lot::Mutex;
use serde_json::Value as Json;
use tokio_util::task::AbortOnDropHandle;

use super::access::Access;
use super::change::Change;
use super::guard::Guard;
use super::note::Note;
use super::objects::{Address, Key};
use super::undo::Left;

pub struct Identity {
    /// Without an audit log it would tell nothing, and the case acts as the user.
    pub token: Option<String>,
    name: String,
    note: Arc<Note>,
    /// What kubelore's own verbs have written outside the namespace.
    written: Mutex<Vec<Key>>,
    _guard: Option<AbortOnDropHandle<()>>,
}

impl Identity {
    /// It is noted before it exists.
    pub async fn new(access: Access<'_>, note: Arc<Note>, namespace: &str) -> Result<Self> {
        note.add_identity(namespace)?;
        let token = match &access.cluster.audit {
            Some(audit) => Some(audit.add_identity(namespace).await?),
            None => None,
        };
        let guard = Guard::start(access, Arc::clone(&note), namespace).await;
        Ok(Self { token, name: namespace.to_owned(), note, written: Mutex::default(), _guard: guard })
    }

    /// `after` is the server's answer to a request of kubelore's own.
    pub fn note_request(&self, address: &Address, before: Option<&Json>, after: Option<&Json>) -> Result<()> {
        self.written.lock().push(address.key());
        if self.token.is_some() {
            return Ok(());
        }
        let (before, after) = (before.map(Into::into), after.map(Into::into));
        self.note.add_request(&self.name, Change { address: address.clone(), before, after })
    }

    /// What stays for now is tried again, and named, when its note is closed.
    pub async fn undo_requests(&self, access: Access<'_>) -> Result<()> {
        let written: Vec<Key> = std::mem::take(&mut self.written.lock());
        if written.is_empty() {
            return Ok(());
        }
        let left = self.note.undo_part(access, [self.name.clone()].into(), |it| written.contains(&it.key()));
        Left::check(&left.await?.0)
    }
}
