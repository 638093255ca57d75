//! `let`, `record` and `measure`: values for later steps, and for the report.

use super::{Entries, Place, Problems, Verb, WrittenStep};

#[derive(Debug)]
pub struct Let(Box<Entries>);

#[derive(Debug)]
pub struct Reported(Box<Entries>);

impl Verb for Let {
    fn read(step: WrittenStep, _: &Place, problems: &mut Problems) -> Option<Self> {
        step.refuse_empty("let", problems);
        Some(Self(step.keep?.0.into_iter().map(|(name, cel)| (name.text(), cel)).collect()))
    }

    fn binds(&self) -> &Entries {
        &self.0
    }
}

impl Verb for Reported {
    fn read(step: WrittenStep, _: &Place, problems: &mut Problems) -> Option<Self> {
        ["record", "measure"].into_iter().for_each(|key| step.refuse_empty(key, problems));
        Some(Self(step.record.or(step.measure)?.0.into()))
    }

    fn reports(&self) -> &Entries {
        &self.0
    }
}
