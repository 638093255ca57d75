//! Charts, through the real helm.

mod chart;
mod dependencies;
mod given;
mod render;
mod values;

pub use chart::{CHART, is_archive, is_library, is_own, other_values};
pub use dependencies::Dependencies;
pub use render::Render;
pub use values::{Layer, Values};
