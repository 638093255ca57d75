//! What is meant to silence a finding, and does not.

mod baseline;
mod ignores;

pub use baseline::of_baseline;
pub use ignores::check_silences;
