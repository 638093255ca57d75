//! What a front end asks of a check.

use std::path::PathBuf;

use super::input::{Live, Values};
use super::project::{self, Project};
use crate::cluster::DEFAULT_VERSION;
use crate::model::{Problem, VersionRequest, did_you_mean};
use crate::spec::Scenario;

/// `docs/check.md` describes the flag of each field. Each wins over the `project`.
#[derive(Default)]
pub struct Request {
    pub paths: Vec<PathBuf>,
    pub environments: Vec<String>,
    pub exclude: Vec<String>,
    pub fetches: bool,
    pub against: Vec<PathBuf>,
    pub since: Option<String>,
    pub live: Live,
    pub values: Values,
    pub namespace: Option<String>,
    pub version: Option<VersionRequest>,
    pub from: Option<VersionRequest>,
    pub notes: bool,
    pub baseline: Option<PathBuf>,
    pub skip: Vec<String>,
    /// The user's own, whose rules are asked too.
    pub scenarios: Vec<Scenario>,
    /// Each finding comes with what a proof needs.
    pub gathers: bool,
    pub project: Project,
}

impl Request {
    /// Where neither an environment nor a cluster has its own.
    pub fn version(&self) -> VersionRequest {
        self.version.or(self.project.k8s).unwrap_or(DEFAULT_VERSION)
    }

    /// Whether the environments are those of `kubelore.toml`.
    pub fn is_declared(&self) -> bool {
        self.paths.is_empty() && !self.live.is_named() && !self.project.environments.is_empty()
    }

    pub(super) fn refusal(&self) -> Option<Problem> {
        let to = self.project.environments.values().filter(|_| self.is_declared());
        let to =
            to.map(|it| self.version.or(it.k8s).unwrap_or(self.version())).max().unwrap_or(self.version());
        if self.from.is_some_and(|from| from >= to) {
            return Some(Problem::new(format!("--from must be older than --k8s, which is {to}")));
        }
        let declared = &self.project.environments;
        if let Some(name) =
            self.environments.iter().find(|it| self.is_declared() && !declared.contains_key(*it))
        {
            let message = format!("{} has no environment `{name}`", project::NAME);
            return Some(Problem::new(message).help(choices(name, declared.keys())));
        }
        let pipes = self.paths.iter().chain(&self.against).filter(|path| *path == "-").count();
        (pipes > 1).then(|| Problem::new("standard input can be read only once"))
    }
}

/// For a name that is none of these.
pub fn choices<'a>(name: &str, all: impl Iterator<Item = &'a String> + Clone) -> String {
    let some: Vec<&str> = all.clone().take(10).map(String::as_str).collect();
    did_you_mean(name, all).unwrap_or_else(|| format!("there are {}", some.join(", ")))
}
