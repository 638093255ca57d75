//! `call`: runs a procedure.

use std::sync::{Arc, OnceLock};

use itertools::Itertools;

use super::procedure::Procedure;
use super::{Data, Located, Place, Problems, Site, Step, Verb, WrittenStep};
use crate::model::did_you_mean;

#[derive(Debug)]
pub struct Call {
    pub name: Located<String>,
    pub with: Vec<(Located<String>, Data)>,
    /// Known once every file has been read.
    procedure: OnceLock<Arc<Procedure>>,
}

impl Call {
    pub fn procedure(&self) -> &Procedure {
        self.procedure.get().expect("a scenario with a call that leads nowhere is refused")
    }

    pub(in crate::spec) fn link(&self, procedure: &Arc<Procedure>, problems: &mut Problems) {
        self.procedure.get_or_init(|| Arc::clone(procedure));
        let params: Vec<&String> = procedure.params.0.iter().map(|(name, _)| &name.value).collect();
        let unknown: Vec<&Located<String>> =
            self.with.iter().map(|(name, _)| name).filter(|name| !params.contains(&&name.value)).collect();
        for Located { value: name, place } in &unknown {
            let all = || (!params.is_empty()).then(|| format!("it has {}", params.iter().join(", ")));
            let help = did_you_mean(name, &params).or_else(all);
            problems.help(place, format!("`{}` has no parameter `{name}`", self.name.value), help);
        }
        let is_given = |param: &str| self.with.iter().any(|(name, _)| name.value == param);
        for (Located { value: param, .. }, default) in &procedure.params.0 {
            if default.is_null() && unknown.is_empty() && !is_given(param) {
                let help = format!("write `with: {{{param}: VALUE}}`");
                problems.advise(&self.name.place, format!("`{}` needs `{param}`", self.name.value), help);
            }
        }
    }
}

impl Verb for Call {
    fn read(step: WrittenStep, _: &Place, _: &mut Problems) -> Option<Self> {
        let with = step.with.unwrap_or_default().0.into_iter();
        let with = with.map(|(name, value)| (name.text(), value.0)).collect();
        Some(Self { name: step.call?, with, procedure: OnceLock::new() })
    }

    fn holes<'a>(&'a self, _: &'a Place) -> Vec<Site<'a>> {
        Site::in_texts(self.with.iter().flat_map(|(_, value)| value.texts()))
    }

    fn members(&self) -> &[Arc<Step>] {
        self.procedure.get().map_or(&[], |procedure| &procedure.steps)
    }
}
