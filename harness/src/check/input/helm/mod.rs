//! Charts, through the real helm.

mod chart;
mod dependencies;
mod given;
mod render;
pub mod set;
mod values;

pub use chart::{CHART, is_archive, is_library, is_own, other_values};
pub use dependencies::{Dependencies, with_their_folders};
pub use render::Render;
pub use values::{Layer, Values};
