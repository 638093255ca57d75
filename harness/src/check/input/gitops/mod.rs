//! Flux and Argo CD: each object of theirs that deploys others is an environment.

mod application;
mod follow;
mod holder;
mod job;
mod objects;
mod planned;
mod progress;
mod release;
mod repository;
mod sync;

pub use follow::follow;

/// Whether objects of this kind only say what Flux or Argo CD is to deploy, or from where.
pub fn is_of_gitops(kind: &str) -> bool {
    holder::KINDS.contains(&kind)
        || kind.ends_with(".source.toolkit.fluxcd.io")
        || kind.ends_with(".source.extensions.fluxcd.io")
}
