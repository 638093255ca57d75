//! KUTTL's `delete`: objects are deleted with no policy for their dependents, and are awaited.

use std::time::Duration;

use super::Verb;

#[derive(Debug)]
pub struct Delete {
    pub api_version: Option<String>,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: Option<String>,
    /// A selector, for want of a name. With neither, all are deleted.
    pub labels: Option<String>,
}

impl Verb for Delete {
    /// That they go.
    fn is_assertion(&self) -> bool {
        true
    }

    fn likely_time(&self) -> Duration {
        Duration::from_secs(1)
    }
}
