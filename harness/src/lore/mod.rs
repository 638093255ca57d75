//! Ways into the built-in scenarios: by symptom, by the version at which a result changes, and by their recordings.

mod measured;
mod recordings;
mod search;
mod words;

pub use measured::{Change, Measured, Span};
pub use recordings::Recorded;
pub use search::{Hit, Index};

#[cfg(test)]
mod tests;
