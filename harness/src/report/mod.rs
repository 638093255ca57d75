//! Run events and reports, rendered for terminals and written to files.

mod compare;
mod destination;
mod differences;
mod durations;
mod failure;
mod files;
#[cfg(feature = "cli")]
mod findings;
mod html;
mod junit;
mod load;
pub mod markdown;
mod matrix;
mod merge;
mod outputs;
mod paint;
mod snippet;
mod sort;
mod terminal;
pub mod text;

pub use durations::durations;
pub use failure::failure;
#[cfg(feature = "cli")]
pub use findings::FindingFiles;
#[cfg(feature = "cli")]
pub use html::site::{Article, ArticleCase, Passes, Site};
pub use load::load;
pub use matrix::matrix;
pub use merge::merge;
pub use outputs::{Outputs, Prepared};
pub use snippet::problem;
#[cfg(feature = "cli")]
pub use terminal::Terminal;
pub use terminal::{fail, refuse, transcript, warn};
pub use text::{count, line, plain};

pub use crate::host::output::{aside, print};

#[cfg(test)]
pub mod tests;
