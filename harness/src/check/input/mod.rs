//! Manifests as people have them: in files, folders, charts, kustomizations, Git and clusters.

mod complaint;
mod documents;
mod files;
mod git;
mod helm;
mod kustomize;
mod limits;
mod literals;
mod live;
mod manifest;
mod reading;
pub(super) mod tree;
mod walk;

pub use self::documents::{pieces, read as documents};
pub use self::files::{open, real};
pub use self::helm::Values;
pub use self::literals::{Literals, folded};
pub use self::live::Live;
pub use self::manifest::{Manifest, Origin};
pub use self::reading::Reading;
use crate::model::Problem;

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

impl Input {
    pub fn is_empty(&self) -> bool {
        self.manifests.is_empty() && self.problems.is_empty() && self.failures.is_empty()
    }
}
