//! A checked step.

use std::sync::Arc;
use std::time::Duration;

use super::{Action, Located, Place, Site, Text};

pub type Steps = Vec<Arc<Step>>;

#[derive(Debug)]
pub struct Step {
    pub action: Action,
    /// Of the verb's value.
    pub place: Place,
    /// What follows the verb, on one line.
    pub text: String,
    pub say: Option<Text>,
    pub ask: Option<Text>,
    /// From `as`.
    pub name: Option<Located<String>>,
    pub within: Option<Duration>,
}

impl Step {
    /// One that has only its verb.
    pub(in crate::spec) fn bare(action: Action, place: Place, text: String) -> Self {
        Self { action, place, text, say: None, ask: None, name: None, within: None }
    }

    /// This step and, if it is a group or a call, every step in it.
    pub fn flatten(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.action.members().iter().flat_map(|step| step.flatten())).collect()
    }

    /// As `flatten`, but without the steps of procedures.
    pub fn written(&self) -> Vec<&Self> {
        let members = if matches!(self.action, Action::Call(_)) { &[] } else { self.action.members() };
        std::iter::once(self).chain(members.iter().flat_map(|step| step.written())).collect()
    }

    /// The names of the procedure that it calls, if it does.
    pub fn locals(&self) -> Vec<&Located<String>> {
        if let Action::Call(call) = &self.action { call.procedure().names().collect() } else { Vec::new() }
    }

    /// Those of its result, unless it is a call, whose fields are its procedure's names.
    pub(in crate::spec) fn known_fields(&self) -> Option<&'static [&'static str]> {
        (!matches!(self.action, Action::Call(_))).then(|| self.action.fields())
    }

    /// The names that it binds itself.
    pub fn names(&self) -> impl Iterator<Item = &Located<String>> {
        self.action.binds().iter().map(|(name, _)| name).chain(&self.name)
    }

    /// Those in `say` and `ask`.
    pub fn narration(&self) -> Vec<Site<'_>> {
        Site::in_texts(self.say.iter().chain(&self.ask))
    }

    /// Those in `${{ }}` that say what to do.
    pub fn holes(&self) -> Vec<Site<'_>> {
        self.action.holes(&self.place)
    }

    /// The entries of a `let`, a `record` or a `measure`.
    pub fn entries(&self) -> Vec<Site<'_>> {
        self.action.binds().iter().chain(self.action.reports()).map(|(_, cel)| Site::of(cel)).collect()
    }

    /// All of its own, without those of a group's members.
    pub fn sites(&self) -> Vec<Site<'_>> {
        [self.narration(), self.holes(), self.entries(), Vec::from_iter(self.action.claim().map(Site::of))]
            .concat()
    }
}
