//! `consistently`: a condition stays true.

use std::time::Duration;

use super::read::needs;
use super::{Cel, Place, Problems, Verb, WrittenStep};

#[derive(Debug)]
pub struct Consistently {
    pub condition: Cel,
    pub duration: Duration,
}

impl Verb for Consistently {
    fn read(step: WrittenStep, _: &Place, problems: &mut Problems) -> Option<Self> {
        needs(&step.keys, "consistently", "for", problems);
        let duration = step.duration.map(|span| span.0).unwrap_or_default();
        Some(Self { condition: step.consistently?, duration })
    }

    fn claim(&self) -> Option<&Cel> {
        Some(&self.condition)
    }

    fn lasts(&self) -> Option<Duration> {
        Some(self.duration)
    }
}
