//! What one Flux Kustomization, HelmRelease or Application asks for.

use std::path::PathBuf;
use std::sync::Arc;

use super::objects::{Objects, Placed};
use super::repository::Repositories;
use crate::check::input::fetch::Remote;
use crate::check::input::helm::{Layer, Render};
use crate::check::input::kustomize::Build;
use crate::check::input::settings::Reading;
use crate::check::input::walk::Source;
use crate::check::input::{Input, Literals, plain};
use crate::model::{Gap, NotJudged, Problem};

/// The object that asks, with all that it may refer to.
#[derive(Clone, Copy)]
pub struct Asking<'a> {
    pub holder: Placed<'a>,
    pub objects: &'a Objects<'a>,
    pub repositories: &'a Repositories,
    pub reading: &'a Reading,
}

#[derive(Debug)]
pub enum Work {
    Chart(Render),
    /// The `chart` is not known until it is fetched. The files of values are paths in it, and come first.
    Fetch(Remote, Vec<String>, Render),
    Build(Build),
    Files(Vec<PathBuf>, Option<Arc<str>>),
}

#[derive(Default)]
pub struct Job {
    pub works: Vec<Work>,
    pub not_judged: Vec<NotJudged>,
    pub hidden: Literals,
    /// It refers to an object that has not been seen, and that another job may yet give.
    pub waits: bool,
}

impl Asking<'_> {
    pub fn passed_over(&self, gap: Gap, why: impl ToString) -> NotJudged {
        gap.of(self.holder.manifest.what(), &self.holder.manifest.file, why)
    }

    /// Err says why it is not judged.
    pub fn fetched(&self, remote: Remote, files: Vec<String>, render: Render) -> Result<Work, String> {
        match self.reading.fetches {
            true => Ok(Work::Fetch(remote, files, render)),
            false => Err(format!("it needs {remote}: give --fetch")),
        }
    }
}

impl Job {
    /// What it has taken from other objects, as text. Two copies of one holder may get different values.
    pub fn taken(&self) -> String {
        let each = self.works.iter().map(|work| match work {
            Work::Build(build) => format!("{:?}", build.variables),
            Work::Chart(render) | Work::Fetch(.., render) => {
                let inline = render.layers.iter().filter_map(|it| match it {
                    Layer::Inline { values, .. } => Some(values.to_string()),
                    Layer::File(_) | Layer::Set { .. } => None,
                });
                let remote =
                    if let Work::Fetch(remote, ..) = work { format!("{remote:?}") } else { String::new() };
                inline.chain([remote]).collect()
            }
            Work::Files(..) => String::new(),
        });
        each.collect()
    }
}

impl Work {
    /// The user's folder that it reads.
    pub fn folder(&self) -> Option<&PathBuf> {
        match self {
            Self::Chart(Render { chart: folder, .. }) | Self::Build(Build { folder, .. }) => Some(folder),
            Self::Fetch(..) | Self::Files(..) => None,
        }
    }

    pub async fn read(&self) -> Input {
        match self {
            Self::Chart(render) => render.read().await,
            Self::Build(build) => build.read().await,
            Self::Files(paths, namespace) => {
                let source = |path: &PathBuf| Source::found(path.clone());
                paths.iter().map(|it| plain::read(&source(it), namespace.clone())).collect()
            }
            Self::Fetch(remote, files, render) => match remote.fetch().await {
                Err(why) => Input { failures: vec![Problem::new(why)], ..Input::default() },
                Ok(chart) => {
                    let files = files.iter().map(|it| Layer::File(chart.join(it)));
                    let layers = files.chain(render.layers.iter().cloned()).collect();
                    Render { chart: chart.clone(), layers, ..render.clone() }.read().await
                }
            },
        }
    }
}
