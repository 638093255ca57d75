//! Ways into the built-in scenarios: by symptom, by the version at which a result changes, and by their recordings.

mod fingerprint;
mod measured;
mod pages;
mod recordings;
mod results;
mod search;
mod upkeep;
mod words;

pub use measured::{Change, Measured, Span, version};
pub use pages::{NOTICE, pages};
pub use recordings::Recorded;
pub use search::{Hit, Index};
pub use upkeep::Upkeep;

#[cfg(test)]
mod tests;
