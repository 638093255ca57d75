//! Manifests as people have them: in files, folders, charts, kustomizations, Git and clusters.

mod comments;
mod complaint;
mod documents;
mod exclude;
mod fetch;
mod files;
mod git;
mod gitops;
pub mod helm;
mod home;
pub mod kustomize;
mod limits;
mod lines;
mod literals;
mod live;
mod manifest;
mod openshift;
mod plain;
mod reading;
mod settings;
pub mod tree;
mod unread;
mod walk;

use std::collections::HashSet;
use std::path::PathBuf;

pub use self::comments::ignore_comment;
pub use self::documents::{list_in, pieces, read as documents};
pub use self::exclude::Excluded;
pub use self::files::{home, open, real, repository, shown};
pub use self::git::Earlier;
pub use self::gitops::is_of_gitops;
pub use self::helm::Values;
pub use self::home::Home;
pub use self::literals::{Literals, folded};
pub use self::live::Live;
pub use self::manifest::{Manifest, Origin};
pub use self::settings::Reading;
use crate::host::parallel::CORES;
use crate::model::{NotJudged, Problem};

#[derive(Default)]
pub struct Input {
    /// Those that no program has put together, such as the objects of plain files.
    pub manifests: Vec<Manifest>,
    pub rendered: Vec<Rendered>,
    /// Mistakes in the input.
    pub problems: Vec<Problem>,
    /// What the machine or the cluster lacks.
    pub failures: Vec<Problem>,
    pub notices: Vec<String>,
    pub not_judged: Vec<NotJudged>,
    /// What a Secret has given to a chart or to a variable.
    pub hidden: Literals,
    /// The folders of those that were found.
    pub charts: Vec<PathBuf>,
    /// Those that Flux or Argo CD is to render.
    pub deployed_folders: Vec<PathBuf>,
}

/// Objects that are known to be deployed together.
#[derive(Clone, Debug, Default)]
pub struct Rendered {
    pub name: String,
    /// With none, it is only ever installed.
    pub homes: Vec<Home>,
    pub manifests: Vec<Manifest>,
    /// What is deployed around it.
    pub seen: Vec<Manifest>,
    /// Each copy of the HelmRelease that deploys it. What is beside one meets these objects.
    pub releases: Vec<Manifest>,
    /// Another kustomization builds on it.
    pub is_base: bool,
    /// Flux or Argo CD deploys it.
    pub is_deployed: bool,
    /// If so, the folder of the first object in the chain that does. Those of one cluster mostly share it.
    pub root: PathBuf,
}

/// How a program has made an object.
#[derive(Debug)]
pub enum Made {
    Chart(helm::Render),
    Kustomization(kustomize::Build),
}

impl Input {
    pub fn is_empty(&self) -> bool {
        self.all().next().is_none() && self.problems.is_empty() && self.failures.is_empty()
    }

    pub fn all(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests.iter().chain(self.rendered.iter().flat_map(|it| &it.manifests))
    }

    /// The real paths of those with which a chart was rendered.
    fn files_of_values(&self) -> HashSet<PathBuf> {
        let files = self.rendered.iter().filter_map(|it| match it.manifests.first()?.made.as_deref()? {
            Made::Chart(render) => Some(render.files()),
            Made::Kustomization(_) => None,
        });
        files.flatten().map(|it| real(it)).collect()
    }

    pub fn append(&mut self, other: Self) {
        self.manifests.extend(other.manifests);
        self.rendered.extend(other.rendered);
        self.problems.extend(other.problems);
        self.failures.extend(other.failures);
        self.notices.extend(other.notices);
        self.not_judged.extend(other.not_judged);
        self.hidden.extend(other.hidden);
        self.charts.extend(other.charts);
        self.deployed_folders.extend(other.deployed_folders);
    }

    /// Its own manifests become those of `rendered`. A chart's `crds/` stays apart, under the same name.
    fn gathered(mut self, rendered: Rendered) -> Self {
        self.rendered.iter_mut().for_each(|it| it.name.clone_from(&rendered.name));
        if !self.manifests.is_empty() {
            self.rendered.insert(0, Rendered { manifests: std::mem::take(&mut self.manifests), ..rendered });
        }
        self
    }

    /// For what need not be fit to be rendered by itself: its mistakes are only passed over.
    fn excuse(&mut self, what: &str, file: &str) {
        let whys = self.problems.drain(..).map(|it| it.message);
        self.not_judged.extend(whys.map(|why| crate::model::Gap::Unrendered.of(what, file, why)));
    }
}

impl From<Problem> for Input {
    fn from(problem: Problem) -> Self {
        Self { problems: vec![problem], ..Self::default() }
    }
}

impl From<NotJudged> for Input {
    fn from(passed_over: NotJudged) -> Self {
        Self { not_judged: vec![passed_over], ..Self::default() }
    }
}

impl FromIterator<Self> for Input {
    fn from_iter<T: IntoIterator<Item = Self>>(all: T) -> Self {
        let mut whole = Self::default();
        all.into_iter().for_each(|it| whole.append(it));
        whole
    }
}

/// Runs as many programs at once as keep the cores busy, while this thread reads what one of them printed.
pub async fn side_by_side<T>(all: impl IntoIterator<Item = impl Future<Output = T>>) -> Vec<T> {
    use futures::StreamExt;
    let width = *CORES + 1;
    let numbered = all.into_iter().enumerate().map(|(at, work)| async move { (at, work.await) });
    let mut done: Vec<(usize, T)> = futures::stream::iter(numbered).buffer_unordered(width).collect().await;
    done.sort_by_key(|(at, _)| *at);
    done.into_iter().map(|(_, it)| it).collect()
}
