//! The claims of one number of a KUTTL test, which have to hold at one time, within one limit.

use std::sync::Arc;
use std::time::Duration;

use super::{Step, Verb};

/// Each step is a `match`, a `no-match`, or a command that has to succeed.
#[derive(Debug)]
pub struct Together(pub Vec<Arc<Step>>);

impl Verb for Together {
    fn members(&self) -> &[Arc<Step>] {
        &self.0
    }

    fn is_assertion(&self) -> bool {
        true
    }

    fn likely_time(&self) -> Duration {
        Duration::from_secs(1)
    }
}
