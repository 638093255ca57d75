//! Manifests as people have them: in files, folders, charts, kustomizations, Git and clusters.

mod complaint;
mod documents;
mod git;
mod helm;
mod kustomize;
mod limits;
mod literals;
mod live;
mod manifest;
mod tree;
mod walk;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::documents::read as documents;
pub use self::helm::Values;
pub use self::literals::{Literals, folded};
pub use self::live::Live;
pub use self::manifest::{Manifest, Origin};
use self::walk::{Sort, Source};
use crate::host::parallel;
use crate::model::{Problem, VersionRequest};

#[derive(Default)]
pub struct Input {
    pub manifests: Vec<Manifest>,
    /// Mistakes in the input.
    pub problems: Vec<Problem>,
    /// What the machine or the cluster lacks.
    pub failures: Vec<Problem>,
    pub notices: Vec<String>,
    pub has_a_chart: bool,
}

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
        let files = parallel::map(
            &sources,
            || (),
            |(), source| is_file(source).then(|| file(source, &self.blank(source))),
        );
        for (source, file) in sources.iter().zip(files) {
            match (file, source.sort) {
                (Some(Input { manifests, problems, .. }), _) => {
                    input.manifests.extend(manifests);
                    input.problems.extend(problems);
                }
                (None, Sort::Chart) => helm::read(&source.path, self, self.blank(source), &mut input).await,
                (None, _) => kustomize::read(&source.path, self.blank(source), &mut input).await,
            }
        }
        input.manifests.retain(|it| !documents::is_made_by_a_workload(it));
        input
    }

    /// What the objects of one source have in common.
    fn blank(&self, Source { path, unit, part, .. }: &Source) -> Manifest {
        let (file, unit, part) = (shown(path), shown(unit).into(), shown(part).into());
        Manifest { file, namespace: self.namespace.clone(), unit, part, ..Manifest::default() }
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

fn open(path: &Path) -> io::Result<String> {
    text(std::fs::File::open(path)?)
}

fn text(from: impl Read) -> io::Result<String> {
    let mut bytes: Vec<u8> = Vec::new();
    if from.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)? > limits::FILE_BYTES {
        return Err(io::Error::other(format!(
            "it is larger than the limit of {} MiB",
            limits::FILE_BYTES >> 20
        )));
    }
    String::from_utf8(bytes).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = valid.split(|byte| *byte == b'\n').count();
        io::Error::other(format!("line {line} is not UTF-8 text: save it in that encoding"))
    })
}

fn shown(path: &Path) -> String {
    crate::spec::shortened(path)
}
