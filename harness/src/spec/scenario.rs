//! A checked scenario, in which each case stands on its own.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::place::File;
use super::{Cel, Feature, Folder, Located, NearMiss, Place, Query, Rule, Site, Step, parts};
use crate::expr::{Definitions, Expression, Template};
use crate::model::{ClusterSettings, Doubt, PodSecurity, Role, ScenarioInfo, VersionRange};

#[derive(Clone, Debug)]
pub struct Scenario {
    /// The file's stem or, for a `scenario.yaml`, its folder's name.
    pub name: String,
    /// What names it on a command line: the name of a built-in scenario, or the file's path.
    pub target: String,
    pub info: ScenarioInfo,
    /// The first is its area.
    pub tags: Vec<String>,
    pub symptoms: Vec<String>,
    pub cases: Vec<Case>,
    pub exercise: Option<Exercise>,
    pub rules: Vec<Arc<Rule>>,
    pub near_misses: Vec<NearMiss>,
    /// What its files say that has no effect.
    pub notices: Vec<String>,
    /// Its own, and then the other parts of its folder.
    pub files: Vec<Arc<File>>,
}

impl Scenario {
    pub fn area(&self) -> Option<&str> {
        self.tags.first().map(String::as_str)
    }

    /// What its paths are relative to.
    pub fn folder(&self) -> &Folder {
        &self.files[0].folder
    }

    /// All of it, as one file.
    pub fn text(&self) -> String {
        parts::joined(&self.files)
    }

    /// The same, with a `*` for each character of a secret value that is written in it.
    pub fn masked_text(&self) -> String {
        let text = self.text();
        super::private::masked(&text, 0..text.len())
    }
}

#[derive(Clone, Debug)]
pub struct Exercise {
    pub title: String,
    pub task: String,
    pub hints: Vec<String>,
    /// `steps`, `solved` and `solution`.
    pub parts: [Case; 3],
}

/// A case with its scenario's settings merged in.
#[derive(Clone, Debug)]
pub struct Case {
    pub name: String,
    pub place: Place,
    pub title: Option<String>,
    pub role: Role,
    /// Its scenario's, and its own.
    pub tags: BTreeSet<String>,
    pub needs: Needs,
    pub cluster: ClusterSettings,
    pub versions: VersionRange,
    pub vars: IndexMap<String, Json>,
    /// The names of those whose values are never shown.
    pub secret_vars: BTreeSet<String>,
    /// A var's name to the environment variable that fills it. One that `vars` lacks is null until then.
    pub vars_from_env: IndexMap<String, String>,
    pub watches: IndexMap<String, Watch>,
    pub definitions: Arc<Definitions>,
    /// The same, with their places.
    pub(super) defined: IndexMap<String, Cel>,
    pub always: Vec<Cel>,
    pub setup: Vec<Arc<Step>>,
    pub steps: Vec<Arc<Step>>,
    /// The case's own steps, then its scenario's.
    pub cleanup: Vec<Arc<Step>>,
    pub timeout: Duration,
    /// In place of the default of a command, an `eventually` or a `match`.
    pub within: Option<Duration>,
    /// The `before-all` and `after-all` of each of its files, as the steps and the cleanup of a case. Imports come first.
    pub preparations: Vec<Case>,
    /// It is one of those.
    pub is_preparation: bool,
    /// Its own, and those that it imports.
    pub files: Vec<Arc<File>>,
    /// Those that the file alone shows.
    pub doubts: Vec<Doubt>,
}

impl Case {
    /// Every step of every phase, and the members of groups after their group.
    pub fn all_steps(&self) -> Vec<&Step> {
        self.setup.iter().chain(&self.steps).chain(&self.cleanup).flat_map(|step| step.flatten()).collect()
    }

    /// Whether it gives this name a meaning itself.
    pub fn binds(&self, name: &str) -> bool {
        let mut by_steps = self.all_steps().into_iter().flat_map(|step| step.names().chain(step.locals()));
        by_steps.any(|own| own.value == name)
            || self.preparations.iter().flat_map(Self::exports).any(|(own, _)| own.value == name)
            || self.vars.contains_key(name)
            || self.watches.contains_key(name)
            || self.defined.contains_key(name)
    }

    /// The names that a `before-all` gives to its cases, each with its step if it is that step's result.
    pub fn exports(&self) -> Vec<(&Located<String>, Option<&Step>)> {
        let steps = self.steps.iter().flat_map(|step| step.written());
        let of_step = |step| {
            let kept = Step::names(step).take(step.action.binds().len()).map(|name| (name, None));
            kept.chain(step.name.iter().map(move |name| (name, Some(step))))
        };
        steps.flat_map(of_step).collect()
    }

    /// The same for a `before-all` by whichever way its file is imported.
    pub fn path(&self) -> std::path::PathBuf {
        self.place.file.path()
    }

    /// Whether the checks may go by a variable's value in the file, and quote it.
    pub(super) fn is_told(&self, var: &str) -> bool {
        !(self.secret_vars.contains(var) || self.vars_from_env.contains_key(var))
    }

    /// Those in the queries of its watches.
    pub fn query_holes(&self) -> Vec<Site<'_>> {
        let parts =
            self.watches.values().flat_map(|watch| watch.query.parts().map(|part| (part, &watch.place)));
        parts.flat_map(|(part, place)| Site::holes(part, place)).collect()
    }

    /// All but those of `define`.
    pub fn sites(&self) -> Vec<Site<'_>> {
        let of_steps = self.all_steps().into_iter().flat_map(Step::sites);
        of_steps.chain(self.always.iter().map(Site::of)).chain(self.query_holes()).collect()
    }

    /// The expressions of its claims, and of what those can read, that ask how the command named `name` has ended.
    pub fn asking_how(&self, name: &str) -> Vec<&Expression> {
        let steps = self.all_steps();
        let claims = steps.iter().filter_map(|step| step.action.claim()).chain(&self.always).map(Site::of);
        let sites =
            claims.chain(steps.iter().flat_map(|step| step.action.binds()).map(|(_, cel)| Site::of(cel)));
        sites.flat_map(|site| self.asking_how_in(site.expression, name)).collect()
    }

    /// Those among one expression and the definitions that it uses.
    pub fn asking_how_in<'a>(&'a self, expression: &'a Expression, name: &str) -> Vec<&'a Expression> {
        let asks = |it: &&Expression| {
            it.references()
                .iter()
                .any(|read| read.name == name && matches!(read.field.as_deref(), Some("code" | "stderr")))
        };
        self.definitions.used_by(expression).into_values().chain([expression]).filter(asks).collect()
    }

    pub fn asks_for_workers(&self) -> bool {
        self.needs.workers > 0
            || self.sites().iter().any(|site| self.definitions.reach(site.expression).contains("workers"))
    }

    /// Whether it claims that something stays as it is.
    pub fn claims_constancy(&self) -> bool {
        let lasting = |step: &Step| step.action.is_assertion() && step.action.lasts().is_some();
        !self.always.is_empty() || self.all_steps().into_iter().any(lasting)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Needs {
    /// The least number of schedulable nodes.
    pub workers: usize,
    pub locks: BTreeSet<String>,
    /// Asked for, or implied by a `node` step.
    pub alone: bool,
    pub features: BTreeSet<Feature>,
    pub pod_security: Option<PodSecurity>,
}

#[derive(Clone, Debug)]
pub struct Watch {
    pub query: Query<Template>,
    pub place: Place,
    pub may_stay_empty: bool,
}
