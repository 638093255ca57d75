//! Paths to their manifests: plain files side by side, then each chart and kustomization.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use super::files::{open, text};
use super::walk::{self, Sort, Source};
use super::{Input, Manifest, Values, documents, helm, kustomize};
use crate::host::parallel;
use crate::model::{Problem, VersionRequest};
use crate::spec::shortened;

#[derive(Clone)]
pub struct Reading {
    pub values: Values,
    pub namespace: Option<Arc<str>>,
    /// What a chart is told of the cluster.
    pub version: VersionRequest,
}

impl Reading {
    pub async fn read(&self, paths: &[PathBuf]) -> Input {
        let mut input = Input::default();
        let sources = walk::sources(paths, &mut input.problems);
        let is_file = |source: &Source| !matches!(source.sort, Sort::Chart | Sort::Kustomization);
        let read = |source: &Source| is_file(source).then(|| file(source, &self.blank(source)));
        let files = parallel::map(&sources, read);
        for (source, file) in sources.iter().zip(files) {
            match (file, source.sort) {
                (Some(Input { manifests, problems, .. }), _) => {
                    input.manifests.extend(manifests);
                    input.problems.extend(problems);
                }
                (None, Sort::Chart) => {
                    helm::read(&source.path, &self.values, self.version, self.blank(source), &mut input).await
                }
                (None, _) => kustomize::read(&source.path, self.blank(source), &mut input).await,
            }
        }
        input.manifests.retain(|it| !documents::is_made_by_a_workload(it));
        input
    }

    /// What the objects of one source have in common.
    fn blank(&self, Source { path, .. }: &Source) -> Manifest {
        let (file, home) = (shortened(path), super::files::real(path).to_string_lossy().into());
        Manifest { file, namespace: self.namespace.clone(), home, ..Manifest::default() }
    }
}

fn file(Source { path, sort, .. }: &Source, blank: &Manifest) -> Input {
    let mut input = Input::default();
    let is_piped = *sort == Sort::StandardInput;
    match if is_piped { text(io::stdin()) } else { open(path) } {
        // Most YAML and JSON in a repository is something else, and need not even be valid.
        Ok(text) if *sort == Sort::Found && !text.contains("apiVersion") && !text.contains("\nmetadata:") => {
        }
        Ok(text) => {
            let template: &dyn Fn(&str) -> String = &str::to_owned;
            input.manifests = documents(&text, blank, is_piped.then_some(template), &mut input.problems);
        }
        Err(error) => input.problems.push(Problem::new(format!("cannot read {}: {error}", blank.file))),
    }
    input
}
