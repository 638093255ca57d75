//! Run events and reports, rendered for terminals and written to files.

mod compare;
pub mod demo;
mod destination;
mod differences;
mod failure;
mod html;
mod junit;
mod load;
mod markdown;
mod matrix;
mod merge;
mod outputs;
mod paint;
mod snippet;
mod terminal;
mod text;

pub use failure::failure;
pub use load::load;
pub use matrix::matrix;
pub use merge::merge;
pub use outputs::{Outputs, Prepared};
pub use snippet::problem;
pub use terminal::{Terminal, aside, fail, print, refuse, transcript};
pub use text::{count, line, plain};

#[cfg(test)]
mod tests;
