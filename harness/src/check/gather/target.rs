//! Paths that are read together.

use std::path::PathBuf;
use std::sync::Arc;

use crate::check::environment::{self, Environment};
use crate::check::input::{Earlier, Input, Reading};
use crate::check::project::{Declared, Project};
use crate::check::request::Request;
use crate::model::Problem;

#[derive(Clone)]
pub struct Target<'a> {
    pub paths: Vec<PathBuf>,
    pub reading: Reading,
    pub declared: Option<(&'a str, &'a Declared)>,
}

impl Request {
    /// `project` is today's, or an earlier one.
    pub(super) fn targets<'a>(&self, reading: &Reading, project: &'a Project) -> Vec<Target<'a>> {
        if !self.is_declared() {
            let paths = if self.paths.is_empty() { vec![".".into()] } else { self.paths.clone() };
            return vec![Target { paths, reading: reading.clone(), declared: None }];
        }
        let all = project.environments.iter();
        let each = all
            .filter(|(name, _)| self.environments.is_empty() || self.environments.contains(name))
            .map(|(name, it)| {
                let mut reading = reading.clone();
                reading.values.files.splice(..0, it.values.iter().cloned());
                reading.values.release = reading.values.release.or(it.release.clone());
                reading.namespace = reading.namespace.or(it.namespace.as_deref().map(Arc::from));
                reading.version = self.version.or(it.k8s).unwrap_or(reading.version);
                Target { paths: it.paths.clone(), reading, declared: Some((name, it)) }
            });
        each.collect()
    }
}

impl Target<'_> {
    pub async fn read(&self, into: &mut Input) -> Vec<Environment> {
        let mut input = self.reading.read(&self.paths).await;
        let version = self.reading.version;
        let found = match self.declared {
            None => environment::found(&mut input, version),
            Some((name, declared)) => {
                let complain = |what: &str| Problem::new(format!("the environment `{name}` has {what}"));
                if input.is_empty() && input.not_judged.is_empty() {
                    input.problems.push(complain("no Kubernetes object"));
                } else if !declared.values.is_empty() && input.charts.is_empty() {
                    input.problems.push(complain("`values`, and no chart"));
                }
                environment::declared(name, declared, &mut input, version)
            }
        };
        into.append(input);
        found
    }

    /// The same in the copy, with what was there.
    pub fn at(&self, earlier: &Earlier, lenders: &[PathBuf]) -> Self {
        let mut reading = Reading { lenders: lenders.into(), ..self.reading.clone() };
        reading.excluded = reading.excluded.moved(|it| earlier.same(it));
        // One that is new to the repository, or is outside it, is taken as it is today.
        for file in &mut reading.values.files {
            *file = earlier.then(file).unwrap_or(file.clone());
        }
        Self {
            paths: self.paths.iter().filter_map(|it| earlier.then(it)).collect(),
            reading,
            declared: self.declared,
        }
    }
}
