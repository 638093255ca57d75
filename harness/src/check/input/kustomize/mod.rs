//! Kustomizations, through the real kustomize or kubectl.

mod build;
mod charts;
mod file;
mod given;
mod origin;
mod program;
mod variables;

pub use build::Build;
pub use file::{Kustomization, NAMES};
pub use program::post_render;
pub use variables::Variables;
