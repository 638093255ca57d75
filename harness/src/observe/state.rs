//! The objects of one target at one moment.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::SystemTime;

use serde_json::Value as Json;

use super::target::{number, version};
use crate::expr::{Key, Object, Value};
use crate::object::{name, word};

/// One write, as a watch reported it.
#[derive(Clone, Debug)]
pub struct Update {
    pub object: Arc<Json>,
    /// It was deleted, or is no longer selected.
    pub gone: bool,
    pub at: SystemTime,
}

pub fn version_of(object: &Json) -> Option<u128> {
    number(version(object))
}

pub(super) fn key(object: &Json) -> Key {
    (name(object), word(&object["metadata"]["namespace"]).to_owned())
}

#[derive(Clone, Debug)]
pub struct State {
    /// Changed in place, unless a value that was taken of it is still in use.
    objects: Arc<BTreeMap<Key, Object>>,
    single: bool,
    /// Whether this state, or one that led to it, has an object.
    pub has_held: bool,
    /// When it was learned.
    pub at: SystemTime,
}

impl State {
    pub fn new(objects: Vec<Json>, single: bool) -> Self {
        let has_held = !objects.is_empty();
        let objects = objects.into_iter().map(|object| (key(&object), Object::new(Arc::new(object))));
        Self { objects: Arc::new(objects.collect()), single, has_held, at: SystemTime::now() }
    }

    pub(super) fn apply(&mut self, update: &Update) {
        let objects = Arc::make_mut(&mut self.objects);
        if update.gone {
            objects.remove(&key(&update.object));
        } else {
            objects.insert(key(&update.object), Object::new(Arc::clone(&update.object)));
        }
        (self.has_held, self.at) = (true, update.at);
    }

    /// Sorted by name.
    pub fn objects(&self) -> impl Iterator<Item = &Json> {
        self.objects.values().map(Object::json)
    }

    /// A list; or, for a target with a name, its object or null.
    pub fn value(&self) -> Value {
        if self.single {
            self.objects.values().next().into()
        } else {
            Value::objects(Arc::clone(&self.objects))
        }
    }
}
