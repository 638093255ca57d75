//! `match` and `no-match`: the cluster comes to have objects like some partial manifests, or none.

use std::time::Duration;

use super::{Data, Located, Place, Problems, Verb, WrittenStep};
use crate::expr::like::Likeness;
use crate::spec::objects;

#[derive(Debug)]
pub struct Match {
    /// Each is a map with a `kind`.
    pub examples: Vec<Located<Data>>,
    /// How many objects must be like each: exactly so many, or else at least one.
    pub count: Option<usize>,
    /// The step has `count`.
    pub is_counted: bool,
    pub likeness: Likeness,
}

impl Verb for Match {
    fn read(step: WrittenStep, _: &Place, problems: &mut Problems) -> Option<Self> {
        ["match", "no-match"].into_iter().for_each(|key| step.refuse_empty(key, problems));
        let count = step.no_match.as_ref().map(|_| 0).or(step.count.map(usize::from));
        let wanted = step.matching.or(step.no_match)?.0;
        let examples = objects::read(wanted, &step.replace.unwrap_or_default().0, problems)?;
        let likeness = Likeness::Meaning(step.lists.unwrap_or_default());
        Some(Self { examples, count, is_counted: step.count.is_some(), likeness })
    }

    fn fields(&self) -> &'static [&'static str] {
        &["objects", "at", "started", "ended"]
    }

    fn manifests(&self) -> &[Located<Data>] {
        &self.examples
    }

    fn is_assertion(&self) -> bool {
        true
    }

    fn likely_time(&self) -> Duration {
        Duration::from_secs(3)
    }

    fn options(&self) -> Vec<(&'static str, String)> {
        self.count.iter().filter(|_| self.is_counted).map(|count| ("count", count.to_string())).collect()
    }
}
