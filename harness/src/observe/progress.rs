//! How far a watch has come, as a state machine over what the server says. It does no I/O with the server.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::SystemTime;

use serde_json::Value as Json;

use super::Resource;
use super::backlog::Backlog;
use super::limits::{self, Broken, Limits};
use super::state::{Update, key};
use super::target::{Listing, number, version};
use crate::expr::Key;

#[derive(Debug)]
pub enum Message {
    Update(Update),
    /// Nothing else has happened up to this version.
    Bookmark(String),
    /// The type of a custom resource went or came, and this is a new LIST.
    Listed(Listing),
    Broken(Broken),
}

impl Message {
    /// Of a write that is learned now.
    pub fn update(object: Json, gone: bool) -> Self {
        Self::Update(Update { object: Arc::new(object), gone, at: SystemTime::now() })
    }

    /// What a watch would have said between the LISTs of two versions that follow each other.
    pub fn between(before: &Listing, after: &Listing) -> Vec<Self> {
        let versions = |listing: &Listing| -> HashMap<Key, String> {
            listing.objects.iter().map(|it| (key(it), version(it).to_owned())).collect()
        };
        let (old, new) = (versions(before), versions(after));
        let written = after.objects.iter().filter(|it| old.get(&key(it)) != new.get(&key(it)));
        let gone = before.objects.iter().filter(|it| !new.contains_key(&key(it)));
        let updates = written.map(|it| (it, false)).chain(gone.map(|it| (it, true))).map(|(object, gone)| {
            let mut object = object.clone();
            object["metadata"]["resourceVersion"] = after.version.as_str().into();
            Self::update(object, gone)
        });
        updates.chain([Self::Bookmark(after.version.clone())]).collect()
    }
}

/// What follows a WATCH request that ended before its time.
#[derive(Debug, PartialEq)]
pub enum Next {
    /// Another, from `Progress::version`.
    Resume,
    /// A LIST, since the type may have gone or come.
    List,
    /// The server has dropped changes that were never delivered.
    Expire,
    Fail,
}

pub struct Progress {
    limits: Limits,
    /// Where the next request resumes.
    pub version: String,
    /// `None` while the type is not served.
    pub resource: Option<Resource>,
    /// The version and the size of each object that is there now.
    objects: HashMap<Key, (String, usize)>,
    bytes: usize,
    pub backlog: Backlog,
    pub broken: Option<Broken>,
}

impl Progress {
    pub fn new(listing: &Listing, limits: Limits) -> Self {
        let objects = listing.objects.iter().map(|it| (key(it), (version(it).to_owned(), limits::size(it))));
        let objects: HashMap<Key, (String, usize)> = objects.collect();
        Self {
            limits,
            version: listing.version.clone(),
            resource: listing.resource.clone(),
            bytes: objects.values().map(|(_, size)| size).sum(),
            objects,
            backlog: Backlog::new(limits),
            broken: None,
        }
    }

    pub fn take(&mut self, message: Message) {
        if self.broken.is_none() {
            self.broken = self.apply(message).err();
        }
    }

    fn apply(&mut self, message: Message) -> Result<(), Broken> {
        match message {
            Message::Update(update) => {
                version(&update.object).clone_into(&mut self.version);
                let (key, size) = (key(&update.object), limits::size(&update.object));
                let before = match update.gone {
                    true => self.objects.remove(&key),
                    false => self.objects.insert(key, (self.version.clone(), size)),
                };
                self.bytes =
                    self.bytes + if update.gone { 0 } else { size } - before.map_or(0, |(_, size)| size);
                self.limits.check_objects(self.objects.len(), self.bytes)?;
                self.backlog.push(update, size)?;
            }
            Message::Bookmark(version) => self.version = version,
            // A CRD goes after its last object, and for its first seconds the API server holds back new ones.
            Message::Listed(listing) if self.objects.is_empty() && listing.objects.is_empty() => {
                (self.version, self.resource) = (listing.version, listing.resource);
            }
            Message::Listed(_) => return Err(Broken::Lost("its type was defined anew".into())),
            Message::Broken(broken) => return Err(broken),
        }
        Ok(())
    }

    /// `refusal` is the HTTP status, unless the connection just broke.
    pub fn after(&self, refusal: Option<u16>) -> Next {
        match refusal {
            Some(404 | 410) if self.resource.as_ref().is_some_and(Resource::is_custom) => Next::List,
            Some(410) => Next::Expire,
            Some(400..=405) => Next::Fail,
            _ => Next::Resume,
        }
    }

    /// Whether it has every change up to this LIST. Where versions are not numbers, that cannot be told.
    pub fn has_reached(&self, present: &Listing) -> bool {
        number(&self.version).zip(number(&present.version)).is_some_and(|(own, end)| own >= end)
    }

    pub fn shows_the_same_as(&self, present: &Listing) -> bool {
        let is_known = |object| self.objects.get(&key(object)).is_some_and(|(own, _)| own == version(object));
        self.objects.len() == present.objects.len() && present.objects.iter().all(is_known)
    }
}
