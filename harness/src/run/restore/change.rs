//! One write to one object, as a note keeps it.

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::objects::{Address, essence, uid};

/// An object at one time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Version {
    pub uid: String,
    pub essence: Json,
}

impl From<&Json> for Version {
    fn from(object: &Json) -> Self {
        Self { uid: uid(object).to_owned(), essence: essence(object) }
    }
}

/// One write of the case's own. An object that is being deleted counts as gone.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    pub address: Address,
    pub before: Option<Version>,
    pub after: Option<Version>,
}

impl Change {
    /// The object that it brought into being.
    pub fn made(&self) -> Option<&Version> {
        self.after.as_ref().filter(|_| self.before.is_none())
    }
}
