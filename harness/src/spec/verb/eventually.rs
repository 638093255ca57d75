//! `eventually`: a condition becomes true.

use std::time::Duration;

use super::{Cel, Located, Place, Problems, Verb, WrittenStep};

#[derive(Debug)]
pub struct Eventually {
    pub condition: Cel,
    pub since: Option<Located<String>>,
}

impl Verb for Eventually {
    fn read(step: WrittenStep, _: &Place, _: &mut Problems) -> Option<Self> {
        Some(Self { condition: step.eventually?, since: step.since.map(|name| name.text()) })
    }

    fn fields(&self) -> &'static [&'static str] {
        &["at", "started", "ended"]
    }

    fn claim(&self) -> Option<&Cel> {
        Some(&self.condition)
    }

    fn likely_time(&self) -> Duration {
        Duration::from_secs(3)
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        self.since.iter().map(|name| ("since", name.value.clone())).collect()
    }
}
